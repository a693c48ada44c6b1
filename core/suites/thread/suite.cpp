#include "core/suites/thread/suite.h"

#include "core/harness/pair_jobs.h"
#include "core/harness/watched_team.h"
#include "core/primitives/padded.h"
#include "core/suites/primitive_names.h"
#include "platform/address_wait.h"
#include "platform/names.h"
#include "platform/native_thread.h"
#include "platform/new_threads.h"

#include <thread>

namespace threadlat {
namespace {

using platform::Ticks;

/// Between two samples: lets the last thread finish dying, and a pool's thread fall asleep.
constexpr Nanoseconds rest_between_starts = std::chrono::microseconds(50);

/// The work that a thread is started for: it only tells when and where it ran.
struct StartTask {
    const platform::Clock* clock = nullptr;
    Idling idling = Idling::spin;
    std::optional<CpuId> move_to{}; ///< For a thread that may begin on another CPU than its own.
    Handover<bool> joining;
    Handover<bool> begun;
    Ticks first = 0;
    Ticks last = 0;
    CpuId cpu = 0;
    bool migrated = false;

    void run() {
        if (move_to && platform::current_cpu() != *move_to) {
            migrated = true;
            static_cast<void>(platform::pin_to(*move_to)); // If that fails, `cpu` shows it.
        }
        first = clock->now();
        cpu = platform::current_cpu();
        begun.set(true);
        // If the thread ended before its creator had come back from creating it, `join` would include that.
        joining.idle_while(false, idling);
        last = clock->now();
    }
};

template <typename Thread> class FreshThread {
public:
    static constexpr bool starts_a_thread = true;

    explicit FreshThread(const CpuList& /*affinity*/) {}
    void start(StartTask& task) {
        thread_.emplace([&task] { task.run(); });
    }
    void join() {
        thread_.value().join();
        thread_.reset();
    }

private:
    std::optional<Thread> thread_;
};

class PooledThread {
public:
    static constexpr bool starts_a_thread = false;

    explicit PooledThread(const CpuList& affinity) : thread_([this, affinity] { serve(affinity); }) {}
    PooledThread(const PooledThread&) = delete;
    PooledThread& operator=(const PooledThread&) = delete;
    ~PooledThread() { set(closed); }

    void start(StartTask& task) {
        task_ = &task;
        set(busy);
    }
    void join() const { platform::sleep_while_equal(state_, busy); }

private:
    enum State : std::uint8_t { idle, busy, closed };

    void set(State state) {
        state_ = state;
        platform::address_wake_one(state_);
    }
    void serve(const CpuList& affinity) {
        static_cast<void>(platform::run_on(affinity)); // Each task reports where it ran.
        while (platform::sleep_while_equal(state_, idle) == busy) {
            task_->run();
            set(idle);
        }
    }

    platform::WaitWord state_ = idle;
    StartTask* task_ = nullptr;
    platform::NativeThread thread_;
};

template <typename Starter>
void time_starts(const Bench& bench, const Job& job, const Budget& budget, Outcome& outcome) {
    const platform::Clock& clock = bench.clock;
    const Affinities affinities = pair_affinities(bench, job);
    const bool pinned = job.key.cpu_a.has_value();
    const bool steered = Starter::starts_a_thread && pinned;
    std::shared_ptr<void> placement;
    const auto place = [&] {
        placement = nullptr;
        placement = platform::place_new_threads(affinities[1][0], affinities[0][0]);
        if (!placement) {
            throw pin_failure(affinities[1][0]);
        }
    };
    if (steered) {
        place();
    }
    const bool can_stray = steered && platform::new_threads_can_stray();
    Starter starter(affinities[1]);
    const Ticks from = clock.now() + clock.to_ticks(warm_up_time);
    const Ticks until = from + clock.to_ticks(budget.time);
    while (outcome.series[0].samples.size() < budget.samples && clock.now() < until) {
        if (can_stray && platform::current_cpu() != job.key.cpu_a) {
            place();
        }
        StartTask task{.clock = &clock,
                       .idling = idling_in_pair(job),
                       .move_to = can_stray ? job.key.cpu_b : std::nullopt,
                       .joining = {job, false},
                       .begun = {job, false}};
        const Ticks rested = clock.now() + clock.to_ticks(rest_between_starts);
        idle_until(idling_through_gaps(job), [&] { return clock.now() >= rested; });

        const Ticks before = clock.now();
        const bool began_at_once = start_patiently([&] { starter.start(task); });
        const Ticks after = clock.now();
        const CpuId creator = platform::current_cpu();
        task.begun.idle_while(false, can_stray && task.idling == Idling::spin ? Idling::yield : task.idling);
        task.joining.set(true);
        starter.join();
        const Ticks joined = clock.now();

        const bool placed = !pinned || (creator == job.key.cpu_a && task.cpu == job.key.cpu_b);
        const std::array spans{after - before, task.first - before, joined - task.last};
        for (std::size_t metric = 0; began_at_once && before >= from && metric < spans.size(); ++metric) {
            outcome.series[metric].add(placed ? clock.to_ns(spans[metric]) : -1);
            outcome.series[metric].tally.migrated += placed && task.migrated ? 1 : 0;
        }
    }
    if (steered && !platform::pin_to(affinities[0][0])) {
        throw pin_failure(affinities[0][0]);
    }
}

template <typename Starter> Outcome measure_start(const Bench& bench, const Job& job, const Budget& budget) {
    Outcome outcome{.series = std::vector<Series>(3)};
    for (Series& series : outcome.series) {
        series.make_room(budget.samples);
    }
    const Affinities affinities = pair_affinities(bench, job);
    const WatchedTeam team{.affinities = {affinities[0]},
                           .helpers_affinity = affinities[1],
                           .helpers_stray = Starter::starts_a_thread && platform::new_threads_can_stray()};
    outcome.disturbance =
        run_watched(bench, team, [&](const Member&) { time_starts<Starter>(bench, job, budget, outcome); });
    return outcome;
}

void add_jobs(const Job& job, Planning& planning) {
    for (const Job& placed : placed_pairs(job, planning)) {
        add_placed_pair(placed, planning);
    }
}

Timing timing(const Job& /*job*/, const RunSize& size) {
    Timing result = single_event_timing(rest_between_starts + platform::usual_thread_life(), size);
    result.sample_here = Cost{.fixed = rest_between_starts, .thread_starts = 1};
    return result;
}

template <typename Starter>
Test start_test(const std::string& id, const std::string& name, std::string_view primitive,
                const std::string& description) {
    return {.id = id,
            .name = name,
            .primitive = std::string(primitive),
            .description = description,
            .metrics = {metrics::cost, metrics::latency, metrics::join},
            .add_jobs = add_jobs,
            .timing = timing,
            .measure = one_job(measure_start<Starter>),
            .in_default_run = true};
}

} // namespace

Suite thread_suite() {
    namespace names = platform::names;
    return {.id = "thread",
            .title = "Thread start",
            .description = "What starting a thread costs, against handing the work to a pool.",
            .metrics = {{metrics::latency, "From asking for a thread until it runs."},
                        {metrics::cost, "How long asking for a thread holds up the one that asks."},
                        {metrics::join, "From a thread's last statement until join returns."}},
            .sweeps = {&sweeps::placement, &sweeps::load},
            .tests = {
                start_test<FreshThread<std::thread>>("thread.std", "std::thread",
                                                     from_standard_library("std::thread", names::under::std_thread),
                                                     "Start and join a std::thread.")
                    .doing("starting a std::thread")
                    .with({.on_windows = 4}),
                start_test<FreshThread<platform::NativeThread>>("thread.native", "OS thread", names::thread,
                                                                "Start and join a thread with the OS's own call.")
                    .doing("starting a thread")
                    .with({.on_windows = 3}),
                start_test<PooledThread>("thread.pool", "pooled thread", names::address_wait,
                                         "Hand the same work to a thread that sleeps in a pool.")
                    .doing("handing work to a pooled thread")
                    .with({.on_windows = 2}),
            }};
}

} // namespace threadlat
