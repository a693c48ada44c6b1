#include "core/model/results.h"

#include "core/model/row_figures.h"
#include "core/text/errors.h"
#include "core/text/quantities.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>
#include <utility>

namespace threadlat {
namespace {

void accumulate(Slice& total, const Slice& slice) {
    total.histogram.merge(slice.histogram);
    total.tally += slice.tally;
    total.verdict.worsen(slice.verdict);
    total.more = slice.more;
    constexpr std::size_t most_idle_states = 16; // A file can name any number.
    for (const auto& [state, ns] : slice.idle_ns) {
        if (total.idle_ns.size() < most_idle_states || total.idle_ns.contains(state)) {
            total.idle_ns[state] += ns;
        }
    }
    total.thread_ops.resize(std::max(total.thread_ops.size(), slice.thread_ops.size()));
    for (std::size_t thread = 0; thread < slice.thread_ops.size(); ++thread) {
        total.thread_ops[thread] += slice.thread_ops[thread];
    }
}

void note_thresholds(Run& run) {
    for (Row& row : run.rows) {
        if (const auto watch = run.stalls.totals.find(row.key); watch != run.stalls.totals.end()) {
            row.figures.set(Figure::threshold, static_cast<double>(watch->second.threshold.count()));
        }
    }
}

/// A CSV has no warnings, and `compare` must know of this one.
void note_other_load(Row& row) {
    if (row.verdict.status != Status::ok) {
        return;
    }
    row.verdict.reason = reasons::other_load;
    if (row.verdict.note.empty() && !row.key.is_map_pair()) { // A large map would repeat it half a million times.
        row.verdict.note = "Other programs were busy during this run, though not on this row's CPUs.";
    }
}

} // namespace

void Results::warn(Notice warning) {
    constexpr std::size_t most_warnings = 1000;
    constexpr std::ptrdiff_t most_of_one_code = 4; // Each of a hundred short runs may bring one, with other figures.
    if (warnings.size() < most_warnings &&
        std::ranges::count(warnings, warning.code, &Notice::code) < most_of_one_code) {
        warn_once(warnings, std::move(warning));
    }
}

bool Results::has_warning(NoticeCode::Known code) const {
    return std::ranges::any_of(warnings, [code](const Notice& warning) { return warning.code == code; });
}

const RunHeader& Results::header() const {
    static const RunHeader none;
    return runs.empty() ? none : runs.front().header;
}

bool Results::has_failures() const {
    const auto failed = [](const Row& row) { return row.verdict.status == Status::failed; };
    return std::ranges::any_of(runs, [&failed](const Run& run) { return std::ranges::any_of(run.rows, failed); });
}

bool Results::has_stall_logs() const {
    return std::ranges::any_of(runs, [](const Run& run) { return !run.stalls.totals.empty(); });
}

Facts Run::machine() const {
    Facts facts = header.machine;
    if (!header.topology.model.empty()) {
        facts["cpu"] = header.topology.model;
    }
    if (!header.cpus.empty()) {
        facts["cpus"] = format_cpus(header.cpus);
    }
    if (calibration) {
        facts["clock"] = calibration->clock;
        facts["clock_step"] = format_time(calibration->step_ns);
        facts["clock_read"] = format_time(calibration->read_ns);
    }
    return facts;
}

Notice repeated_runs_warning() {
    return {.code = warnings::repeated_runs, .text = "The file holds some results twice. Each counts once."};
}

CpuList isolated_cpus(const Facts& machine) {
    std::set<CpuId> cpus;
    try {
        for (const CpuRange& range : parse_cpu_ranges("isolated_cpus", fact_in(machine, "isolated_cpus"))) {
            for (CpuId cpu = range.first; cpu <= range.last; cpu += range.stride) {
                cpus.insert(cpu);
            }
        }
    } catch (const UsageError&) { // NOLINT(bugprone-empty-catch): for none it is empty, or on some kernels "(null)"
    }
    return {cpus.begin(), cpus.end()};
}

void Fold::add(Record&& record) {
    if (auto* header = std::get_if<RunHeader>(&record)) {
        finish();
        layout_ = Layout(header->topology);
        results_.runs.push_back({.header = std::move(*header)});
        in_run_ = true;
    } else if (auto* warning = std::get_if<Notice>(&record); warning != nullptr && !results_.runs.empty()) {
        loaded_ = loaded_ || (in_run_ && warning->code == warnings::other_load);
        results_.warn(std::move(*warning));
    } else if (!in_run_) {
        throw std::runtime_error("this record belongs to no run");
    } else if (auto* slice = std::get_if<Slice>(&record)) {
        add_slice(std::move(*slice));
    } else if (const auto* log = std::get_if<StallLog>(&record)) {
        results_.runs.back().stalls.add(*log);
    } else if (auto* calibration = std::get_if<Calibration>(&record)) {
        results_.runs.back().calibration = std::move(*calibration);
    } else {
        auto& end = std::get<RunEnd>(record);
        results_.runs.back().busy_program = std::move(end.busy_program);
        close_run(end.complete);
    }
}

void Fold::finish() {
    if (in_run_) {
        close_run(false);
    }
}

void Fold::add_slice(Slice&& slice) {
    Run& run = results_.runs.back();
    if (const auto open = open_.find(slice.key); open != open_.end()) {
        accumulate(open->second.total, slice);
        *open->second.row = summarise(Slice(open->second.total), run, layout_);
        if (!slice.more) {
            open_.erase(open);
        }
        return;
    }
    if (!closed_.insert(hash_of(slice.key))) {
        throw std::runtime_error(describe(slice.key) + " has ended already");
    }
    if (slice.more) {
        slice.raw = {};
        Row& row = run.rows.emplace_back(summarise(Slice(slice), run, layout_));
        const RowKey key = slice.key;
        open_.emplace(key, OpenRow{.row = &row, .total = std::move(slice)});
    } else {
        run.rows.push_back(summarise(std::move(slice), run, layout_));
    }
}

void Fold::close_run(bool complete) {
    for (auto& entry : open_) {
        entry.second.row->verdict.worsen({.status = Status::suspect,
                                          .reason = reasons::incomplete,
                                          .note = "The run ended before this row had all its samples."});
    }
    note_thresholds(results_.runs.back());
    if (std::exchange(loaded_, false)) {
        std::ranges::for_each(results_.runs.back().rows, note_other_load);
    }
    results_.runs.back().complete = complete && open_.empty();
    if (!results_.runs.back().complete) {
        results_.warn({.code = warnings::incomplete,
                       .text = fmt::format("Run {} is incomplete: it was stopped before its end. Rows cut short are "
                                           "marked, and those not begun are absent.",
                                           results_.runs.size())});
    }
    if (const double stalls = results_.runs.back().stalls.count(); stalls > LongestStalls::most) {
        results_.warn(
            {.code = warnings::stalls_left_out,
             .text = fmt::format(
                 "Run {} had {:.0f} stalls, and lists only the {} longest. Its rows and findings count them all.",
                 results_.runs.size(), stalls, LongestStalls::most),
             .remedy = by_option(options::threshold)});
    }
    open_.clear();
    closed_ = {};
    in_run_ = false;
}

} // namespace threadlat
