#include "core/suites/pair_crew.h"

#include "core/primitives/padded.h"
#include "core/suites/busy_work.h"
#include "platform/memory.h"
#include "platform/native_thread.h"

#include <algorithm>

namespace threadlat {

struct PairCrew::Member {
    CpuId cpu = 0;
    platform::Reservation memory{PairLines::slots * platform::line_spacing};
    std::size_t next_line = 0;
    Warmth warmth{};
    bool pinned = false; ///< At a block's start. The other members read it until the block has ended.
    bool stayed = false; ///< And still there at its end.
    platform::WaitWord orders = 0;
    Block* block = nullptr; ///< Null with the last order.
    std::optional<platform::NativeThread> thread{};

    PairLines::Source fresh_lines() {
        return {.memory = memory.data(), .offset = std::exchange(next_line, next_line + PairLines::per_cpu)};
    }
    void order(Block* next) {
        block = next;
        ++orders;
        platform::address_wake_one(orders);
    }
};

struct PairCrew::Block {
    struct Pair {
        Member* a = nullptr;
        Member* b = nullptr;
        PairLines lines;
        Nanoseconds ended{};
        platform::WaitWord begun = 0;
        std::atomic<bool> slept_on = false;

        [[nodiscard]] bool has(const Member& member) const { return a == &member || b == &member; }
    };

    Padded<std::atomic<std::size_t>> turn{}; ///< 0 is the warm-up, and k + 1 is pair k's.
    std::atomic<std::size_t> cold = 0;
    Nanoseconds warm_at{};
    std::vector<Pair> pairs{};
    Nanoseconds patience{}; ///< How long the members spin, once all are warm.
    const Work* work = nullptr;

    /// Not before the warm-up has ended.
    [[nodiscard]] bool is_overdue() const { return platform::monotonic_now() > warm_at + patience; }

    /// One past the last pair ends the block.
    void begin(std::size_t pair) {
        turn.value = pair + 1;
        if (pair < pairs.size()) {
            pairs[pair].begun = 1;
            if (pairs[pair].slept_on) {
                platform::address_wake_all(pairs[pair].begun);
            }
        }
    }
};

PairCrew::PairCrew(const Bench& bench) : bench_(bench) {}

PairCrew::~PairCrew() {
    for (auto& entry : members_) {
        entry.second->order(nullptr);
    }
    members_.clear();
}

std::vector<PairCrew::Report> PairCrew::run(std::span<const Job> jobs, Nanoseconds each, const Work& work) {
    const Nanoseconds called = platform::monotonic_now();
    Block block{.pairs = std::vector<Block::Pair>(jobs.size()),
                .patience = Warmth::settling_time + (2 * each * std::ssize(jobs)),
                .work = &work};
    std::vector<Member*> taking_part;
    const auto enlist = [&](CpuId cpu) {
        if (!members_.contains(cpu)) {
            auto member = std::make_unique<Member>();
            member->cpu = cpu;
            if (!member->memory.commit(0, member->memory.size())) {
                throw std::bad_alloc();
            }
            member->thread.emplace([this, &self = *member] { serve(self); }, std::size_t{256} << 10U);
            members_[cpu] = std::move(member);
        }
        Member* member = members_[cpu].get();
        if (std::ranges::find(taking_part, member) == taking_part.end()) {
            taking_part.push_back(member);
        }
        return member;
    };
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        Block::Pair& pair = block.pairs[index];
        pair.a = enlist(jobs[index].key.cpu_a.value());
        pair.b = enlist(jobs[index].key.cpu_b.value());
        pair.lines = PairLines(pair.a->fresh_lines(), pair.b->fresh_lines());
    }
    const bool first_warm_up =
        std::ranges::any_of(taking_part, [](const Member* member) { return !member->warmth.known(); });
    block.cold = taking_part.size();
    busy_members_ = static_cast<std::uint32_t>(taking_part.size());
    for (Member* member : taking_part) {
        member->order(&block);
    }
    for (std::uint32_t busy = busy_members_; busy != 0;) {
        busy = platform::sleep_while_equal(busy_members_, busy);
    }

    const Nanoseconds set_up = (first_warm_up ? Nanoseconds{} : block.warm_at - called) +
                               (platform::monotonic_now() - block.pairs.back().ended);
    std::vector<Report> reports;
    Nanoseconds begun = block.warm_at;
    for (const Block::Pair& pair : block.pairs) {
        reports.push_back(
            {.pinned = pair.a->stayed && pair.b->stayed, .elapsed = pair.ended - begun + (set_up / std::ssize(jobs))});
        begun = pair.ended;
    }
    return reports;
}

void PairCrew::serve(Member& member) {
    for (std::uint32_t seen = 0;;) {
        seen = platform::sleep_while_equal(member.orders, seen);
        if (member.block == nullptr) {
            return;
        }
        member.pinned = platform::pin_to(member.cpu); // Each time: on Windows the thread tests unpin every thread.
        if (!member.warmth.known()) {                 // The first touch decides which NUMA node a page lies in.
            for (std::size_t slot = 0; slot < PairLines::slots; ++slot) {
                new (member.memory.data() + (slot * platform::line_spacing)) platform::WaitWord(0);
            }
        }
        member.warmth.warm(bench_.clock);
        take_part(member, *member.block);
        member.stayed = member.pinned && platform::current_cpu() == member.cpu;
        if (--busy_members_ == 0) {
            platform::address_wake_one(busy_members_);
        }
    }
}

void PairCrew::take_part(Member& member, Block& block) const {
    if (--block.cold == 0) {
        block.warm_at = platform::monotonic_now();
        block.begin(0);
    }
    for (std::size_t index = 0; index < block.pairs.size(); ++index) {
        Block::Pair& pair = block.pairs[index];
        if (!pair.has(member)) {
            continue;
        }
        if (!stand_by(member, block, index)) {
            pair.slept_on = true;
            platform::sleep_while_equal(pair.begun, 0);
            if (member.pinned && block.is_overdue()) { // Until then its sibling kept the core warm.
                member.warmth.warm(bench_.clock);
            }
        }
        const bool leads = pair.a == &member;
        if (pair.a->pinned && pair.b->pinned) {
            (*block.work)(index, leads, pair.lines);
        }
        if (leads) {
            pair.ended = platform::monotonic_now();
            block.begin(index + 1);
        }
    }
    // To the block's end, so that each pair meets as many busy cores, and so the same turbo limit.
    static_cast<void>(stand_by(member, block, block.pairs.size()));
}

/// Spins until that pair's turn. False as soon as the member should sleep instead.
bool PairCrew::stand_by(const Member& member, const Block& block, std::size_t pair) const {
    const auto disturbs = [&](const Block::Pair& measured) {
        return !measured.has(member) && (bench_.layout.share(member.cpu, measured.a->cpu, Level::core) ||
                                         bench_.layout.share(member.cpu, measured.b->cpu, Level::core));
    };
    for (std::size_t seen = 0, spins = 0;; ++spins) {
        const std::size_t turn = block.turn.value;
        if (turn > pair) {
            return true;
        }
        // Some systems' clocks take a lock, which the measuring thread needs too, so look at the time seldom.
        const bool weary = turn != 0 && spins % 4096 == 0 && block.is_overdue();
        if (!member.pinned || weary || (turn != std::exchange(seen, turn) && disturbs(block.pairs[turn - 1]))) {
            return false;
        }
        turn == 0 ? platform::yield() : platform::cpu_relax(); // The caller may still be waking the others.
    }
}

} // namespace threadlat
