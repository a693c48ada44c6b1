#pragma once

// Ways for many threads to count. Each thread makes a Cursor from its index and passes it to add(); total() is valid
// once the threads have been joined. The counts order nothing else, so all operations are relaxed.

#include "core/primitives/padded.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace threadlat {

using Count = std::atomic<std::uint64_t>;

/// A counter for each thread, on its own line. With one writer a plain load and store will do: no locked instruction
/// and no sharing. Reading the total is what gets slower.
class ThreadLocalCounter {
public:
    using Cursor = Count*;

    explicit ThreadLocalCounter(std::size_t threads) : counts_(threads) {}

    Cursor cursor(std::size_t thread) { return &counts_[thread].value; }
    static void add(Cursor& mine) { mine->store(mine->load(std::memory_order_relaxed) + 1, std::memory_order_relaxed); }
    [[nodiscard]] std::uint64_t total() const { return sum_of(counts_); }

    template <typename Slots> static std::uint64_t sum_of(const Slots& slots) {
        std::uint64_t sum = 0;
        for (const auto& slot : slots) {
            sum += slot.value.load();
        }
        return sum;
    }

private:
    std::vector<Padded<Count>> counts_;
};

/// Two counters for each thread, and 64 at least. A failed compare-and-swap shows that another thread is using this
/// one, so move to the next: threads spread out until none collides (Travis Downs; Java's LongAdder is a relative).
class ShardedCounter {
public:
    using Cursor = std::size_t;

    explicit ShardedCounter(std::size_t threads) : shards_(std::max(fewest_shards, 2 * threads)) {}

    static Cursor cursor(std::size_t /*thread*/) { return 0; }
    void add(Cursor& shard) {
        for (;;) {
            Count& count = shards_[shard].value;
            auto seen = count.load(std::memory_order_relaxed);
            if (count.compare_exchange_strong(seen, seen + 1, std::memory_order_relaxed)) {
                return;
            }
            shard = shard + 1 < shards_.size() ? shard + 1 : 0;
        }
    }
    [[nodiscard]] std::uint64_t total() const { return ThreadLocalCounter::sum_of(shards_); }

private:
    static constexpr std::size_t fewest_shards = 64;
    std::vector<Padded<Count>> shards_;
};

/// A counter for each thread, packed side by side. No value is shared, but the line is, so it costs as much as if one
/// were. A line holds eight; further threads fill further lines.
class FalselySharedCounter {
public:
    using Cursor = Count*;

    explicit FalselySharedCounter(std::size_t threads) : lines_((threads + per_line - 1) / per_line) {}

    Cursor cursor(std::size_t thread) { return &lines_[thread / per_line].value[thread % per_line]; }
    static void add(Cursor& mine) { mine->fetch_add(1, std::memory_order_relaxed); }
    [[nodiscard]] std::uint64_t total() const {
        std::uint64_t sum = 0;
        for (const auto& line : lines_) {
            for (const Count& count : line.value) {
                sum += count.load();
            }
        }
        return sum;
    }

private:
    static constexpr std::size_t per_line = 8;

    std::vector<Padded<std::array<Count, per_line>>> lines_;
};

/// The base of counters that all threads use alike.
struct SharedByAll {
    struct Cursor {};

    explicit SharedByAll(std::size_t /*threads*/) {}
    static Cursor cursor(std::size_t /*thread*/) { return {}; }
};

/// One fetch_add. It cannot fail, so it takes one transfer of the line at most.
class AddCounter : public SharedByAll {
public:
    using SharedByAll::SharedByAll;

    void add(Cursor& /*unused*/) { count_.fetch_add(1, std::memory_order_relaxed); }
    [[nodiscard]] std::uint64_t total() const { return count_.load(); }

private:
    Count count_ = 0;
};

/// Load, then compare and swap until it holds. The load takes the line shared and the swap must take it again, and
/// any other thread's success in between means another try. With more than two words the atomic is too wide for any
/// instruction, and the library guards it with a hidden lock.
template <std::size_t Words> class CasCounter : public SharedByAll {
public:
    static constexpr bool has_hidden_lock = Words > 2;

    using SharedByAll::SharedByAll;

    void add(Cursor& /*unused*/) {
        Value seen = value_.load(std::memory_order_relaxed);
        Value next{};
        do {
            next = seen;
            ++count_in(next);
        } while (!value_.compare_exchange_weak(seen, next, std::memory_order_relaxed));
    }
    [[nodiscard]] std::uint64_t total() const {
        Value value = value_.load();
        return count_in(value);
    }

private:
    /// GCC passes even an array of one word through the stack, between the load and the swap.
    using Value = std::conditional_t<Words == 1, std::uint64_t, std::array<std::uint64_t, Words>>;

    static std::uint64_t& count_in(std::uint64_t& value) { return value; }
    static std::uint64_t& count_in(std::array<std::uint64_t, Words>& value) { return value[0]; }

    std::atomic<Value> value_{};
};

} // namespace threadlat
