// The part of a fanout trial that is the same for every way of waking: who has run, when, and how often.
#pragma once

#include "core/harness/watched_team.h"
#include "core/primitives/padded.h"

namespace threadlat {

class FanoutRounds {
public:
    /// After its spinning, the caller takes so many naps of a millisecond with no worker answering, and then calls the
    /// wake-up lost. It counts naps and not time, which a pause or a crowded host would add to.
    static constexpr int naps_before_giving_up = 3000;

    FanoutRounds(const Bench& bench, const Job& job, const Budget& budget);

    /// The caller first, on the job's first CPU. The workers fill the others, going round again if they must.
    [[nodiscard]] WatchedTeam team();

    // For a worker.

    /// Its job, which is only to say when it ran. Returns false, and says nothing, once the trial is over.
    bool run_job(std::size_t worker) {
        const platform::Ticks now = clock_.now();
        if (is_over_.value) {
            return false;
        }
        // Relaxed, since the caller reads these only after it has seen `answers_` move.
        Report& report = reports_[worker].value;
        report.ran_at.store(now, std::memory_order_relaxed);
        report.runs.store(report.runs.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
        ++answers_.value;
        return true;
    }
    void note_usage(std::size_t worker, const Tally& cpu_time, std::uint64_t sleeps) {
        reports_[worker].value.cpu_time = cpu_time;
        reports_[worker].value.sleeps = sleeps;
    }

    // For the caller.

    /// Spins through the gap. Returns false if there is to be no further round.
    bool begin_round();
    /// Waits for all workers, and takes the round's samples.
    void end_round(platform::Ticks signalled_at);
    void end_trial() { is_over_.value = true; }

    /// Once all threads have ended.
    Outcome outcome();

private:
    struct Report {
        std::atomic<platform::Ticks> ran_at = 0;
        std::atomic<std::uint64_t> runs = 0;
        std::uint64_t sleeps = 0;
        Tally cpu_time{};
    };

    [[nodiscard]] bool await_answers(platform::Ticks signalled_at) const;
    [[nodiscard]] bool has_each_run_once_a_round() const;

    Padded<std::atomic<std::uint64_t>> answers_{};
    Padded<std::atomic<bool>> is_over_{};
    std::vector<Padded<Report>> reports_;
    platform::Clock clock_;
    const Job& job_;
    Budget budget_;
    bool counts_switches_;

    alignas(platform::line_spacing) std::uint64_t rounds_ = 0; ///< From here on, the caller's alone.
    platform::Ticks timed_from_ = 0;
    bool is_sound_ = true;
    std::vector<Series> series_;
};

} // namespace threadlat
