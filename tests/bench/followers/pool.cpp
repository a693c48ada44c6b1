// usage: follow_pool WAY WORKERS GAP_NS SPIN_NS TIME_NS
// Prints the median time until the last worker runs, and each worker's share of a CPU.
#include "basics.h"

#include <algorithm>
#include <condition_variable>
#include <iostream>
#include <mutex>
#include <thread>

namespace follower {
namespace {

class Pool {
public:
    Pool(std::string way, std::size_t workers, std::int64_t spin_ns)
        : way_(std::move(way)), spin_ns_(spin_ns), slots_(workers) {}

    void work(std::size_t worker) {
        const std::int64_t cpu_before = thread_cpu_ns();
        for (std::uint32_t seen = 0; !is_closed_; ++seen) {
            await_job(worker, seen);
            slots_[worker].ran_ns = now_ns();
            ++finished_;
        }
        cpu_ns_ += thread_cpu_ns() - cpu_before;
    }

    /// Returns the time until the last worker ran.
    std::int64_t run_round() {
        finished_ = 0;
        const std::int64_t start = now_ns();
        hand_out();
        while (finished_ < slots_.size()) {
        }
        return std::ranges::max_element(slots_, {}, &Slot::ran_ns)->ran_ns - start;
    }

    void close() {
        is_closed_ = true;
        for (std::size_t worker = 0; worker < slots_.size(); ++worker) {
            post(worker);
        }
        hand_out();
    }

    [[nodiscard]] std::int64_t cpu_ns() const { return cpu_ns_; }

private:
    struct alignas(128) Slot {
        Word jobs = 0;
        std::int64_t ran_ns = 0;
    };

    [[nodiscard]] bool shares_a_word() const { return way_ == "broadcast" || way_ == "condvar"; }

    void post(std::size_t worker) {
        if (worker < slots_.size()) {
            ++slots_[worker].jobs;
            futex_wake(slots_[worker].jobs);
        }
    }

    void hand_out() {
        if (way_ == "broadcast") {
            ++jobs_;
            futex_wake(jobs_);
        } else if (way_ == "condvar") {
            mutex_.lock();
            ++jobs_;
            mutex_.unlock();
            posted_.notify_all();
        } else {
            for (std::size_t worker = 0; worker < (is_tree_ ? 2 : slots_.size()); ++worker) {
                post(worker);
            }
        }
    }

    void await_job(std::size_t worker, std::uint32_t seen) {
        Word& jobs = shares_a_word() ? jobs_ : slots_[worker].jobs;
        for (const std::int64_t end = now_ns() + spin_ns_; jobs == seen && now_ns() < end;) {
            relax();
        }
        if (uses_condvar_) {
            std::unique_lock guard(mutex_);
            posted_.wait(guard, [&] { return jobs != seen; });
        }
        while (jobs == seen) {
            futex_wait(jobs, seen);
        }
        if (is_tree_) {
            post((2 * worker) + 2);
            post((2 * worker) + 3);
        }
    }

    alignas(128) Word jobs_ = 0;
    alignas(128) std::atomic<std::size_t> finished_ = 0;
    alignas(128) std::string way_;
    std::int64_t spin_ns_;
    std::vector<Slot> slots_;
    std::atomic<std::int64_t> cpu_ns_ = 0;
    std::mutex mutex_;
    std::condition_variable posted_;
    bool is_tree_ = way_ == "tree";
    bool uses_condvar_ = way_ == "condvar";
    std::atomic<bool> is_closed_ = false;
};

} // namespace
} // namespace follower

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
    using namespace follower;
    const std::vector<std::int64_t> numbers = numbers_in(argc, argv, 2);
    const auto workers = static_cast<std::size_t>(numbers.at(0));
    const std::vector<std::size_t> cpus = allowed_cpus();
    Pool pool(argv[1], workers, numbers.at(2));
    const std::int64_t start = now_ns();
    std::vector<std::jthread> threads;
    threads.reserve(workers);
    for (std::size_t worker = 0; worker < workers; ++worker) {
        threads.emplace_back([&, worker] {
            pin_to(cpus[1 + (worker % (cpus.size() - 1))]);
            pool.work(worker);
        });
    }
    pin_to(cpus.front());
    std::vector<std::int64_t> latencies;
    while (now_ns() < start + numbers.at(3)) {
        spin_until(now_ns() + numbers.at(1));
        latencies.push_back(pool.run_round());
    }
    pool.close();
    threads.clear();
    std::ranges::sort(latencies);
    const double share =
        static_cast<double>(pool.cpu_ns()) / static_cast<double>(now_ns() - start) / static_cast<double>(workers);
    std::cout << latencies.at(latencies.size() / 2) << ' ' << share << '\n';
}
