#pragma once

// Ways for one thread to wake another. A round goes: the waker arms; the waiter waits; the waker signals; the waiter
// returns and resets. Rounds do not overlap, and a signal that comes before the wait is not lost. What the waker wrote
// before signal() is visible after wait(): each release below pairs with the acquire beside it.

#include "platform/address_wait.h"
#include "platform/event.h"
#include "platform/file.h"

#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <semaphore>

namespace threadlat {

struct NeedsNoArming {
    static void arm() {}
};

/// For a signal that the wait uses up.
struct NeedsNoPreparation : NeedsNoArming {
    static void reset() {}
};

/// The waiter never sleeps: it looks at a flag, and does what `Waiting` says in between.
template <typename Waiting> class PolledSignal : public NeedsNoArming {
public:
    void signal() { set_.store(true, std::memory_order_release); }
    void wait() const {
        while (!set_.load(std::memory_order_acquire)) {
            Waiting::wait();
        }
    }
    void reset() { set_.store(false); }

private:
    std::atomic<bool> set_ = false;
};

/// The OS's bare mechanism, on which most of the others are built.
class AddressSignal : public NeedsNoArming {
public:
    void signal() {
        set_.store(1, std::memory_order_release);
        platform::address_wake_one(set_);
    }
    void wait() const { platform::sleep_while_equal(set_, 0); }
    void reset() { set_.store(0); }

private:
    platform::WaitWord set_ = 0;
};

/// The waiter blocks on a mutex that the waker holds.
template <typename Mutex> class MutexSignal {
public:
    void arm() { mutex_.lock(); }
    void signal() { mutex_.unlock(); }
    void wait() { mutex_.lock(); }
    void reset() { mutex_.unlock(); }

private:
    Mutex mutex_;
};

class AtomicFlagSignal : public NeedsNoArming {
public:
    void signal() {
        set_.test_and_set();
        set_.notify_one();
    }
    void wait() const { set_.wait(false); }
    void reset() { set_.clear(); }

private:
    std::atomic_flag set_;
};

/// A library can sleep on the value itself only where the OS takes its size. Otherwise it sleeps on a stand-in from
/// a small table that all such atomics share.
template <typename Value> class AtomicSignal : public NeedsNoArming {
public:
    void signal() {
        value_.store(Value{1});
        value_.notify_one();
    }
    void wait() const { value_.wait(Value{}); }
    void reset() { value_.store(Value{}); }

private:
    std::atomic<Value> value_{};
};

/// One waiter and one token: with more, libstdc++ 12 can lose a wake-up (GCC bug 104928).
class SemaphoreSignal : public NeedsNoPreparation {
public:
    void signal() { tokens_.release(); }
    void wait() { tokens_.acquire(); }

private:
    std::binary_semaphore tokens_{0};
};

/// Notifies after unlocking, so that the waiter does not wake into a held mutex.
class CondvarSignal : public NeedsNoPreparation {
public:
    void signal() {
        {
            const std::scoped_lock guard(mutex_);
            set_ = true;
        }
        changed_.notify_one();
    }
    void wait() {
        std::unique_lock guard(mutex_);
        changed_.wait(guard, [this] { return set_; });
        set_ = false;
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    bool set_ = false;
};

class EventSignal : public NeedsNoPreparation {
public:
    void signal() const { event_.set(); }
    void wait() const { event_.wait(); }

private:
    platform::Event event_;
};

class PipeSignal : public NeedsNoPreparation {
public:
    void signal() const { pipe_.writer.write("x"); }
    void wait() const {
        std::array<char, 1> byte{};
        static_cast<void>(pipe_.reader.read(byte));
    }

private:
    platform::Pipe pipe_ = platform::make_pipe();
};

} // namespace threadlat
