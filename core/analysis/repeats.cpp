#include "core/analysis/repeats.h"

#include "core/model/row_figures.h"
#include "core/stats/intervals.h"

#include <algorithm>
#include <numeric>

namespace threadlat {
namespace {

using Why = LeftOut::Why;

/// `judge` gives the cause for leaving a run out, if there is one.
template <typename Judge> void leave_out(Repeats& repeats, Judge judge) {
    std::erase_if(repeats.used, [&](const RunRow& one) {
        const std::optional<LeftOut> cause = judge(one);
        if (cause) {
            repeats.left_out.push_back(*cause);
        }
        return cause.has_value();
    });
}

LeftOut for_its_verdict(const RunRow& one, Why why) {
    const Verdict& verdict = one.row->verdict;
    return {
        .from = one, .why = why, .reason = verdict.reason.empty() ? Reason(name_of(verdict.status)) : verdict.reason};
}

/// Keeps the runs that have the commonest value, and those that do not say.
template <typename ValueOf> void set_apart(Repeats& repeats, Reason::Known reason, ValueOf value_of) {
    const auto usual = commonest(repeats.used, value_of);
    leave_out(repeats, [&](const RunRow& one) {
        const auto value = value_of(one);
        return value && value != usual ? std::optional(LeftOut{.from = one, .why = Why::apart, .reason = reason})
                                       : std::nullopt;
    });
}

double average(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double pooled_figure(Figure figure, const std::vector<double>& values) {
    switch (figure) {
    case Figure::samples:
        return std::accumulate(values.begin(), values.end(), 0.0);
    case Figure::min:
        return std::ranges::min(values);
    case Figure::max:
    case Figure::resolution:
        return std::ranges::max(values);
    case Figure::ops_per_s:
        return average(values);
    case Figure::level: // One that was seen, never half-way between two.
        return quantile_of(values, 0.5);
    default:
        return median(values);
    }
}

/// Each run counts by its operations. Runs of `op` take equally long, so there a run has the more, the less each took.
std::optional<double> pooled_mean(const std::vector<RunRow>& used) {
    double total_ns = 0;
    double operations = 0;
    for (const RunRow& one : used) {
        const Figures& figures = one.row->figures;
        if (const auto mean = figures[Figure::mean]) {
            const bool is_op = one.row->main_figure() == Figure::mean;
            const double count = is_op ? 1 / *mean : figures[Figure::samples].value_or(1);
            total_ns += count * *mean;
            operations += count;
        }
    }
    return operations > 0 ? std::optional(total_ns / operations) : std::nullopt;
}

} // namespace

Omissions& Omissions::operator+=(const Omissions& more) {
    count += more.count;
    of += more.of;
    for (const auto& [reason, times] : more.by_reason) {
        by_reason[reason] += times;
    }
    return *this;
}

Reason Omissions::reason() const {
    return std::ranges::max_element(by_reason, {}, [](const auto& entry) { return entry.second; })->first;
}

void Repeats::leave_out_what_does_not_count() {
    leave_out(*this, [](const RunRow& one) {
        const Verdict& verdict = one.row->verdict;
        const Why why = verdict.status == Status::failed ? Why::failed : Why::skipped;
        return verdict.has_figures() ? std::nullopt : std::optional(for_its_verdict(one, why));
    });
    if (used.size() < 2) {
        return;
    }
    set_apart(*this, reasons::other_method, [](const RunRow& one) { return one.row->figures[Figure::method]; });
    set_apart(*this, reasons::other_threshold, [](const RunRow& one) { return one.row->figures[Figure::threshold]; });
    set_apart(*this, reasons::other_cpus, [](const RunRow& one) {
        return one.row->relation.empty() ? std::nullopt : std::optional(one.row->relation);
    });
    const auto is_sound = [](const RunRow& one) { return one.row->verdict.is_evidence(); };
    if (std::ranges::any_of(used, is_sound)) {
        leave_out(*this, [&is_sound](const RunRow& one) {
            return is_sound(one) ? std::nullopt : std::optional(for_its_verdict(one, Why::disturbed));
        });
    }
}

Verdict Repeats::verdict() const {
    const auto disturbed = std::ranges::count(left_out, Why::disturbed, &LeftOut::why);
    Verdict worst;
    for (const RunRow& one : used) {
        worst.worsen(one.row->verdict);
    }
    for (const LeftOut& one : left_out) {
        const bool decides = one.why == Why::failed || (one.why == Why::skipped && used.empty()) ||
                             (one.why == Why::disturbed && disturbed > std::ssize(used));
        if (decides) {
            worst.worsen(one.from.row->verdict);
        }
    }
    if (used.empty() && worst.has_figures()) {
        return {.status = Status::skipped,
                .reason = left_out.front().reason,
                .note = "Only runs that cannot be pooled with the others measured this."};
    }
    return worst;
}

Omissions Repeats::omissions() const {
    if (used.empty()) {
        return {};
    }
    Omissions all{.count = left_out.size(), .of = left_out.size() + used.size()};
    for (const LeftOut& one : left_out) {
        ++all.by_reason[one.reason];
    }
    return all;
}

Row Repeats::pooled() const {
    const Row& first = *(used.empty() ? left_out.front().from : used.front()).row;
    Row all{.key = first.key, .primitive = first.primitive, .relation = first.relation, .verdict = verdict()};
    if (!all.verdict.has_figures()) {
        return all;
    }
    all.idle_state = commonest(used, [](const RunRow& one) {
                         return one.row->idle_state.empty() ? std::nullopt : std::optional(one.row->idle_state);
                     }).value_or(Word());
    all.figures = first.figures;
    all.histogram = first.histogram;
    if (used.size() == 1) {
        return all;
    }
    for (const RunRow& one : std::span(used).subspan(1)) {
        all.histogram.merge(one.row->histogram);
    }
    const auto values_of = [this](std::string_view name) {
        std::vector<double> values;
        for (const RunRow& one : used) {
            if (const auto value = one.row->figures[name]) {
                values.push_back(*value);
            }
        }
        return values;
    };
    for (std::size_t index = 0; index < stock_figures.size(); ++index) {
        const auto figure = static_cast<Figure>(index);
        if (const std::vector<double> values = values_of(column_of(figure).name); !values.empty()) {
            all.figures.set(figure, pooled_figure(figure, values));
        }
    }
    for (const std::string_view name : first.figures.own_names()) {
        all.figures.set(name, median(values_of(name)));
    }
    if (!all.histogram.empty()) {
        set_distribution(all.figures, all.histogram);
    }
    all.figures.set(Figure::mean, pooled_mean(used));
    return all;
}

} // namespace threadlat
