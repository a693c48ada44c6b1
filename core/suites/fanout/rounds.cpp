#include "core/suites/fanout/rounds.h"

#include <algorithm>

namespace threadlat {
namespace {

using namespace std::chrono_literals;
using platform::Ticks;

/// Longer than any sound round on a machine that is merely busy, and well within a real-time thread's limit.
constexpr Nanoseconds longest_spin = 100ms;
constexpr Nanoseconds nap_time = 1ms;
constexpr std::size_t metric_count = 3;

} // namespace

FanoutRounds::FanoutRounds(const Bench& bench, const Job& job, const Budget& budget)
    : reports_(job.threads()), clock_(bench.clock), job_(job), budget_(budget), counts_switches_(bench.counts_switches),
      series_(metric_count) {
    for (Series& series : series_) {
        series.make_room(budget.samples);
    }
}

WatchedTeam FanoutRounds::team() {
    WatchedTeam team{.affinities = {{job_.cpus.front()}}, .is_realtime = job_.key.is_realtime(), .progress = [this] {
                         return answers_.value.load();
                     }};
    for (std::size_t worker = 0; worker < reports_.size(); ++worker) {
        team.affinities.push_back({job_.cpus[1 + (worker % (job_.cpus.size() - 1))]});
    }
    return team;
}

bool FanoutRounds::begin_round() {
    const Ticks now = clock_.now();
    if (rounds_ == 1) { // The first round waited for the workers to start.
        timed_from_ = now + clock_.to_ticks(warm_up_time);
    }
    const Series& first = series_.front();
    const bool has_tried = !first.samples.empty() || first.tally.rejected > 0;
    const bool is_out_of_time = has_tried && now >= timed_from_ + clock_.to_ticks(budget_.time);
    if (!is_sound_ || is_out_of_time || first.samples.size() >= budget_.samples) {
        return false;
    }
    clock_.spin_for(clock_.to_ticks(job_.key.setting.duration(sweeps::gap)));
    ++rounds_;
    return true;
}

bool FanoutRounds::await_answers(Ticks signalled_at) const {
    constexpr std::uint64_t looks_between_readings = 1024;
    const std::uint64_t expected = rounds_ * reports_.size();
    for (std::uint64_t looks = 1; answers_.value < expected; ++looks) {
        if (looks % looks_between_readings == 0 && clock_.now() > signalled_at + clock_.to_ticks(longest_spin)) {
            break;
        }
    }
    std::uint64_t seen = answers_.value;
    for (int naps = 0; seen < expected && naps < naps_before_giving_up; ++naps) {
        platform::sleep_for(nap_time);
        if (const std::uint64_t answers = answers_.value; answers != seen) {
            seen = answers;
            naps = 0;
        }
    }
    return seen >= expected;
}

bool FanoutRounds::has_each_run_once_a_round() const {
    return std::ranges::all_of(reports_, [this](const Padded<Report>& report) { return report.value.runs == rounds_; });
}

void FanoutRounds::end_round(Ticks signalled_at) {
    const bool all_answered = await_answers(signalled_at);
    const Ticks known_at = clock_.now();
    is_sound_ = all_answered && has_each_run_once_a_round();
    if (rounds_ == 1 || signalled_at < timed_from_) {
        return;
    }
    Ticks first = std::numeric_limits<Ticks>::max();
    Ticks last = std::numeric_limits<Ticks>::min();
    for (const Padded<Report>& report : reports_) {
        first = std::min<Ticks>(first, report.value.ran_at);
        last = std::max<Ticks>(last, report.value.ran_at);
    }
    const std::array<Ticks, metric_count> ends{first, last, known_at};
    for (std::size_t metric = 0; metric < metric_count; ++metric) {
        series_[metric].add(first < signalled_at ? -1 : clock_.to_ns(ends[metric] - signalled_at));
    }
}

Outcome FanoutRounds::outcome() {
    if (!is_sound_ || !has_each_run_once_a_round()) {
        return {.series = std::move(series_),
                .verdict = {.status = Status::failed,
                            .reason = reasons::lost_wake_ups,
                            .note = "A worker did not run exactly once in a round: a wake-up was lost or doubled."}};
    }
    // A worker counts its sleeps once a slice. A system call in each round would delay the others on its CPU.
    for (Series& series : series_) {
        for (const Padded<Report>& report : reports_) {
            series.tally += report.value.cpu_time;
            series.tally.parked += static_cast<double>(std::min(report.value.sleeps, rounds_));
            series.tally.parked_of += counts_switches_ ? static_cast<double>(rounds_) : 0;
        }
    }
    return {.series = std::move(series_)};
}

} // namespace threadlat
