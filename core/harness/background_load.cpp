#include "core/harness/background_load.h"

#include "core/harness/team.h"
#include "core/topology/discovery.h"
#include "platform/address_wait.h"
#include "platform/memory.h"
#include "platform/native_thread.h"

#include <algorithm>
#include <fmt/format.h>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t bytes_for_an_unknown_cache = 512'000'000;
constexpr std::uint64_t caches_in_the_buffers = 4;
constexpr std::size_t cache_line_bytes = 64;

/// A load thread looks whether to stop after this much of its work, which takes some microseconds.
constexpr std::size_t bytes_in_a_turn = 65'536;
constexpr std::uint64_t steps_in_a_turn = 4096;

/// The watchdog ends any slice before this. The load then stops by itself, even if the supervisor is frozen.
constexpr Nanoseconds longest_load = 5min;

/// With one other busy program on each CPU the load still gets half, and the CPUs are as busy as was asked.
constexpr double least_share_of_the_cpus = 0.4;

/// Kept from slice to slice, since touching it for the first time takes long.
class LoadBuffers {
public:
    explicit LoadBuffers(const Bench& bench)
        : cache_bytes_(last_level_cache_bytes(bench.cpus)),
          bytes_each_(share_of(memory_load_bytes(cache_bytes_, platform::available_memory()), bench.cpus.size())),
          memory_(bytes_each_ * bench.cpus.size()) {
        if (!memory_.commit(0, memory_.size())) {
            throw std::bad_alloc();
        }
    }

    [[nodiscard]] std::span<std::byte> of_thread(std::size_t index) const {
        return {memory_.data() + (index * bytes_each_), bytes_each_};
    }

    [[nodiscard]] Verdict verdict() const { return check_load_size(memory_.size(), cache_bytes_); }

    /// True only the first time.
    bool need_touching() { return std::exchange(are_fresh_, false); }

private:
    static std::size_t share_of(std::uint64_t bytes, std::size_t threads) {
        return std::max<std::size_t>(1, bytes / threads / bytes_in_a_turn) * bytes_in_a_turn;
    }

    std::uint64_t cache_bytes_;
    std::size_t bytes_each_;
    platform::Reservation memory_;
    bool are_fresh_ = true;
};

/// One store for each cache line moves as much memory as filling it would.
void write_through(std::span<std::byte> bytes) {
    volatile std::byte* const start = bytes.data();
    for (std::size_t offset = 0; offset < bytes.size(); offset += cache_line_bytes) {
        start[offset] = std::byte{1};
    }
}

/// Runs for as long as it lives.
class BackgroundLoad {
public:
    /// Returns once every thread is at work. `buffers` is null for the `cpu` load. Throws as run_team does.
    BackgroundLoad(const CpuList& cpus, LoadBuffers* buffers)
        : buffers_(buffers), touches_first_(buffers != nullptr && buffers->need_touching()),
          threads_(static_cast<std::uint32_t>(cpus.size())), leader_([this, &cpus] { lead(cpus); }) {
        for (std::uint32_t count = 0; count < threads_;) {
            count = platform::sleep_while_equal(at_work_, count);
        }
        if (at_work_ == failed) {
            finish();
        }
    }
    BackgroundLoad(const BackgroundLoad&) = delete;
    BackgroundLoad& operator=(const BackgroundLoad&) = delete;
    ~BackgroundLoad() { is_over_ = true; }

    /// Throws if a thread could not start, or did not stay on its CPU.
    void finish() {
        is_over_ = true;
        leader_.join();
        if (error_) {
            std::rethrow_exception(error_);
        }
    }

private:
    static constexpr std::uint32_t failed = std::numeric_limits<std::uint32_t>::max();

    void lead(const CpuList& cpus) {
        try {
            Affinities affinities;
            for (const CpuId cpu : cpus) {
                affinities.push_back({cpu});
            }
            run_team(affinities, [this](std::size_t index) { work(index); });
        } catch (...) {
            error_ = std::current_exception();
            at_work_ = failed;
            platform::address_wake_one(at_work_);
        }
    }

    void work(std::size_t index) {
        const std::span<std::byte> buffer = buffers_ != nullptr ? buffers_->of_thread(index) : std::span<std::byte>();
        if (touches_first_) {
            write_through(buffer);
        }
        if (++at_work_ == threads_) {
            platform::address_wake_one(at_work_);
        }
        const Nanoseconds deadline = platform::monotonic_now() + longest_load;
        volatile std::uint64_t value = 3;
        for (std::size_t turn = 0; !is_over_ && platform::monotonic_now() < deadline; ++turn) {
            if (buffer.empty()) {
                value = work_chain(value, steps_in_a_turn);
            } else {
                write_through(buffer.subspan(turn * bytes_in_a_turn % buffer.size(), bytes_in_a_turn));
            }
        }
    }

    LoadBuffers* buffers_;
    bool touches_first_;
    std::uint32_t threads_;
    platform::WaitWord at_work_ = 0;
    std::atomic<bool> is_over_ = false;
    std::exception_ptr error_;
    platform::NativeThread leader_; ///< Last, so that it starts after the rest and ends before it.
};

} // namespace

std::uint64_t memory_load_bytes(std::uint64_t last_level_cache_bytes, std::optional<std::uint64_t> available_bytes) {
    const std::uint64_t wanted =
        last_level_cache_bytes == 0 ? bytes_for_an_unknown_cache : caches_in_the_buffers * last_level_cache_bytes;
    return std::min(wanted, available_bytes ? *available_bytes / 2 : bytes_for_an_unknown_cache);
}

Verdict check_load_size(std::uint64_t buffer_bytes, std::uint64_t last_level_cache_bytes) {
    constexpr std::uint64_t fewest_caches = 2;
    if (buffer_bytes >= fewest_caches * last_level_cache_bytes) {
        return {};
    }
    return {.status = Status::suspect,
            .reason = reasons::weak_load,
            .note =
                fmt::format("There was free memory for a load of only {}B, and the caches hold {}B. Free some memory.",
                            format_rate(static_cast<double>(buffer_bytes)),
                            format_rate(static_cast<double>(last_level_cache_bytes)))};
}

Verdict check_load_ran(Nanoseconds cpu_time, Nanoseconds capacity) {
    const double share = static_cast<double>(cpu_time.count()) / static_cast<double>(std::max(capacity, 1ns).count());
    if (share >= least_share_of_the_cpus) {
        return {};
    }
    return {.status = Status::suspect,
            .reason = reasons::weak_load,
            .note =
                fmt::format("The load hardly ran: threadlat got only {:.0f}% of the CPUs' time. Close other programs, "
                            "or lift the CPU quota.",
                            100 * share)};
}

std::vector<Outcome> measure_beside_load(Bench& bench, std::span<const Job> jobs, const Budget& budget) {
    const Job& job = jobs.front();
    if (!job.key.is_under_load()) {
        return job.test->measure(bench, jobs, budget);
    }
    const bool writes = job.key.setting.word(sweeps::load) == loads::memory;
    BackgroundLoad load(bench.cpus, writes ? &bench.kept<LoadBuffers>() : nullptr);
    const Nanoseconds cpu_before = platform::process_cpu_time();
    const Nanoseconds began = platform::monotonic_now();
    std::vector<Outcome> outcomes = job.test->measure(bench, jobs, budget);
    const Nanoseconds wall = platform::monotonic_now() - began;
    load.finish(); // First, since a running thread's CPU time can lag by a tick.
    const Nanoseconds rounding = platform::cpu_time_step() * std::ssize(bench.cpus);
    const Verdict weakness =
        check_load_ran(platform::process_cpu_time() - cpu_before + rounding, wall * std::ssize(bench.cpus));
    for (Outcome& outcome : outcomes) {
        const Reason reason = outcome.disturbance.reason;
        if (reason == reasons::shared_cpu || reason == reasons::steal_time) { // A lost CPU is what is being measured.
            outcome.disturbance = {};
        }
        if (writes) {
            outcome.verdict.worsen(bench.kept<LoadBuffers>().verdict());
        }
        outcome.disturbance.worsen(weakness);
        outcome.elapsed = outcome.elapsed.value_or(wall / std::ssize(jobs));
    }
    return outcomes;
}

Cost cost_of_load(const RunSize& size) {
    // The measuring threads wait for a turn as they start and as they end.
    constexpr double ticks_of_waiting = 3;
    return {.thread_starts = size.cpus + 1, .scheduler_ticks = ticks_of_waiting};
}

} // namespace threadlat
