#pragma once

// Queues with try_push and try_pop, neither of which waits for room or for an item.

#include "core/primitives/padded.h"

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <utility>

namespace threadlat {

struct QueueItem {
    std::uint32_t producer = 0;
    std::uint32_t sequence = 0;
    std::int64_t stamp = 0;
};

/// Lamport's ring for one producer and one consumer. Each index has one writer. Publishing `tail_` releases the slot's
/// content to the consumer's load of it, and publishing `head_` releases the empty slot to the producer's. Sequential
/// consistency adds nothing that the ring needs, and on x86 makes each store a full barrier.
template <std::memory_order Load, std::memory_order Store> class SpscRing {
public:
    static constexpr bool single_producer_and_consumer = true;

    bool try_push(const QueueItem& item) {
        const auto tail = tail_.value.load(own_index);
        if (tail - head_.value.load(Load) == slots_.size()) {
            return false;
        }
        slots_[tail % slots_.size()] = item;
        tail_.value.store(tail + 1, Store);
        return true;
    }
    bool try_pop(QueueItem& item) {
        const auto head = head_.value.load(own_index);
        if (head == tail_.value.load(Load)) {
            return false;
        }
        item = slots_[head % slots_.size()];
        head_.value.store(head + 1, Store);
        return true;
    }

private:
    /// A thread's own index needs no ordering.
    static constexpr auto own_index = Load == std::memory_order_seq_cst ? Load : std::memory_order_relaxed;

    Padded<std::atomic<std::size_t>> head_;
    Padded<std::atomic<std::size_t>> tail_;
    std::array<QueueItem, 1024> slots_{};
};

using SeqCstRing = SpscRing<std::memory_order_seq_cst, std::memory_order_seq_cst>;
using AcqRelRing = SpscRing<std::memory_order_acquire, std::memory_order_release>;

/// An unbounded list that always starts with a spent node, so that producers touch only the tail and consumers only
/// the head (Michael and Scott, 1996). With `Locks` = 2 the two ends then have a lock each; with 1, the same list
/// shows what sharing a lock costs.
template <std::size_t Locks> class LockedQueue {
public:
    LockedQueue() { tail_.value = head_.value = new Node; }
    LockedQueue(const LockedQueue&) = delete;
    LockedQueue& operator=(const LockedQueue&) = delete;
    ~LockedQueue() {
        while (head_.value != nullptr) {
            delete std::exchange(head_.value, head_.value->next.load());
        }
    }

    bool try_push(const QueueItem& item) {
        auto* node = new Node{.item = item};
        const std::scoped_lock guard(locks_.back().value);
        // Release: pairs with the load in try_pop, which with two locks is all that orders the item.
        std::exchange(tail_.value, node)->next.store(node, std::memory_order_release);
        return true;
    }
    bool try_pop(QueueItem& item) {
        Node* spent = nullptr;
        {
            const std::scoped_lock guard(locks_.front().value);
            Node* first = head_.value->next.load(std::memory_order_acquire);
            if (first == nullptr) {
                return false;
            }
            item = first->item;
            spent = std::exchange(head_.value, first);
        }
        delete spent;
        return true;
    }

private:
    struct Node {
        QueueItem item;
        std::atomic<Node*> next = nullptr;
    };

    std::array<Padded<std::mutex>, Locks> locks_;
    Padded<Node*> head_;
    Padded<Node*> tail_;
};

} // namespace threadlat
