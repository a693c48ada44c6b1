#include "core/model/stalls.h"

#include <algorithm>
#include <tuple>

namespace threadlat {
namespace {

/// Keeps only the largest amounts, since there can be any number of names.
void add_amount(std::map<std::string, double>& amounts, const std::string& name, double amount) {
    constexpr std::size_t most_names = 64;
    amounts[name] += amount;
    if (amounts.size() > most_names) {
        amounts.erase(std::ranges::min_element(amounts, {}, [](const auto& entry) { return entry.second; }));
    }
}

StallStretch stretch_of(const StallLog& log) {
    const StallTotals::OfCause all = log.totals.of_all_causes();
    StallStretch stretch{.watched_ns = static_cast<double>(log.totals.watched.count()),
                         .count = all.count,
                         .lost_ns = all.lost_ns,
                         .preempted_ns = log.totals.by_cause[static_cast<std::size_t>(StallCause::preempted)].lost_ns};
    for (const Stall& stall : log.stalls) {
        stretch.worst_ns = std::max(stretch.worst_ns, static_cast<double>(stall.length.count()));
    }
    return stretch;
}

bool ranks_higher(const Stall& a, const Stall& b) {
    return std::tie(a.length, b.at, b.cpu) > std::tie(b.length, a.at, a.cpu);
}

} // namespace

void StallTotals::count(const Stall& stall) {
    OfCause& total = by_cause[static_cast<std::size_t>(stall.cause)];
    ++total.count;
    total.lost_ns += static_cast<double>(stall.length.count());
    if (!stall.culprit.empty()) {
        add_amount(total.lost_to, stall.culprit.text(), static_cast<double>(stall.length.count()));
    }
}

void StallTotals::add(const StallTotals& later) {
    until = std::max(until, later.until);
    watched = std::min(watched + later.watched, until); // Which also keeps a damaged file from overflowing it.
    for (std::size_t cause = 0; cause < by_cause.size(); ++cause) {
        by_cause[cause].count += later.by_cause[cause].count;
        by_cause[cause].lost_ns += later.by_cause[cause].lost_ns;
        for (const auto& [culprit, ns] : later.by_cause[cause].lost_to) {
            add_amount(by_cause[cause].lost_to, culprit, ns);
        }
    }
    for (const auto& [source, times] : later.interrupts) {
        add_amount(interrupts, source, times);
    }
}

StallTotals::OfCause StallTotals::of_all_causes() const {
    OfCause all;
    for (const OfCause& one : by_cause) {
        all.count += one.count;
        all.lost_ns += one.lost_ns;
    }
    return all;
}

bool LongestStalls::add(const Stall& stall) {
    if (heap_.size() == most) {
        if (!ranks_higher(stall, heap_.front())) {
            return false;
        }
        std::ranges::pop_heap(heap_, ranks_higher);
        heap_.pop_back();
    }
    heap_.push_back(stall);
    std::ranges::push_heap(heap_, ranks_higher);
    return true;
}

std::vector<Stall> LongestStalls::in_order_of_time() const {
    std::vector<Stall> stalls = heap_;
    std::ranges::sort(stalls, {}, [](const Stall& stall) { return std::pair(stall.at, stall.cpu); });
    return stalls;
}

StallStretch& StallStretch::operator+=(const StallStretch& more) {
    watched_ns += more.watched_ns;
    count += more.count;
    lost_ns += more.lost_ns;
    preempted_ns += more.preempted_ns;
    worst_ns = std::max(worst_ns, more.worst_ns);
    return *this;
}

void Stalls::add(const StallLog& log) {
    if (const auto [row, is_new] = totals.try_emplace(log.key, log.totals); !is_new) {
        row->second.add(log.totals);
    }
    constexpr double least_share_of_a_stretch = 1.0 / 32; // Of the watch so far.
    const auto watched_ns = static_cast<double>(totals.at(log.key).watched.count());
    std::vector<StallStretch>& own = stretches[log.key];
    if (own.empty() || own.back().watched_ns > least_share_of_a_stretch * watched_ns) {
        own.emplace_back();
    }
    own.back() += stretch_of(log);
    for (const Stall& stall : log.stalls) {
        longest.add(stall);
    }
}

double Stalls::count() const {
    double all = 0;
    for (const auto& row : totals) {
        all += row.second.of_all_causes().count;
    }
    return all;
}

} // namespace threadlat
