#include "core/engine/protocol.h"

#include <nlohmann/json.hpp>

namespace threadlat {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Orders, seed, raw, began_ns, first_step, repeat_time_ns, singly, settled,
                                   stepped) // NOLINT(misc-use-internal-linkage)

std::string encode_orders(const Orders& orders) { return nlohmann::json(orders).dump() + "\n"; }

Orders decode_orders(std::string_view line) { return nlohmann::json::parse(line).get<Orders>(); }

namespace {

Slice slice_without_figures(const Job& job, Metric::Known metric, const Verdict& verdict) {
    Slice slice{.key = job.key, .verdict = verdict, .cpus = job.cpus};
    slice.key.metric = metric;
    return slice;
}

} // namespace

std::vector<Slice> slices_of(const Job& job, Outcome& outcome, bool more) {
    const auto& metrics = job.test->metrics;
    const auto rows = job.only_metric.empty() ? std::ssize(metrics) : 1;
    std::vector<Slice> slices;
    for (std::size_t metric = 0; metric < metrics.size(); ++metric) {
        if (!job.records(metrics[metric])) {
            continue;
        }
        Slice& slice = slices.emplace_back(slice_without_figures(job, metrics[metric], outcome.verdict));
        Series& series = outcome.series.at(metric);
        slice.histogram = Histogram(series.samples);
        slice.verdict.worsen(series.verdict);
        slice.tally = series.tally;
        slice.tally.elapsed_ns = static_cast<double>((outcome.elapsed.value() / rows).count());
        slice.tally += outcome.host;
        slice.more = more;
        slice.idle_ns = outcome.idle_ns;
        slice.thread_ops = std::move(series.thread_ops);
        slice.raw = std::move(series.samples);
    }
    return slices;
}

std::vector<Slice> slices_without_figures(const Job& job, const Verdict& verdict) {
    std::vector<Slice> slices;
    slices.reserve(job.test->metrics.size());
    for (const Metric::Known metric : job.test->metrics) {
        if (job.records(metric)) {
            slices.push_back(slice_without_figures(job, metric, verdict));
        }
    }
    return slices;
}

} // namespace threadlat
