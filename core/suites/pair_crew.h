#pragma once

// One pinned thread for each CPU of a core-to-core map, asleep unless its CPU is in the block being measured.

#include "core/suites/test.h"
#include "platform/address_wait.h"

#include <functional>

namespace threadlat {

/// The cache lines of one pair: 64 from memory that each of its CPUs touched first, none used by a recent pair. All
/// are zero, and must be left so.
class PairLines {
public:
    static constexpr std::size_t per_cpu = 64;
    static constexpr std::size_t slots = 1024;

    struct Source {
        std::byte* memory = nullptr;
        std::size_t offset = 0;
    };

    PairLines() = default;
    PairLines(Source a, Source b) : sources_{a, b} {}

    /// Even numbers are one CPU's lines and odd ones the other's. They go round after 128.
    [[nodiscard]] platform::WaitWord& operator[](std::size_t number) const {
        const Source& source = sources_[number % 2];
        const std::size_t slot = (source.offset + (number / 2 % per_cpu)) * 389 % slots; // No stride to prefetch.
        return *reinterpret_cast<platform::WaitWord*>(source.memory + (slot * platform::line_spacing));
    }

private:
    std::array<Source, 2> sources_;
};

class PairCrew {
public:
    struct Report {
        bool pinned = false;
        Nanoseconds elapsed{}; ///< With the pair's share of the block's set-up, but for each CPU's first.
    };
    /// Called on both CPUs of a pair at once; the first of them leads.
    using Work = std::function<void(std::size_t pair, bool leads, const PairLines&)>;

    explicit PairCrew(const Bench& bench);
    PairCrew(const PairCrew&) = delete;
    PairCrew& operator=(const PairCrew&) = delete;
    ~PairCrew();

    /// Warms the jobs' CPUs, then does one pair at a time while the caller sleeps. The block's other CPUs spin on an
    /// idle line to stay warm, except that the pair's SMT siblings sleep. If the block takes far longer than
    /// `each` a pair, the spinners may be the cause, as under a CPU quota or on an overcommitted host. They then
    /// sleep too, and warm up again for each of their pairs.
    std::vector<Report> run(std::span<const Job> jobs, Nanoseconds each, const Work& work);

private:
    struct Member;
    struct Block;

    void serve(Member& member);
    void take_part(Member& member, Block& block) const;
    [[nodiscard]] bool stand_by(const Member& member, const Block& block, std::size_t pair) const;

    const Bench& bench_;
    std::map<CpuId, std::unique_ptr<Member>> members_;
    platform::WaitWord busy_members_ = 0;
};

} // namespace threadlat
