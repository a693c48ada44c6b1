#include "core/suites/pair_crew.h"

#include "core/primitives/padded.h"
#include "core/suites/busy_work.h"
#include "core/suites/team.h"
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
    };

    Padded<platform::WaitWord> turn{};
    std::atomic<int> sleepers = 0;
    std::atomic<std::size_t> cold = 0;
    Nanoseconds warm_at{};
    std::vector<Pair> pairs{};
    const Work* work = nullptr;

    /// Turn 0 is the warm-up, and turn k + 1 is pair k's.
    void next_turn() {
        ++turn.value;
        if (sleepers != 0) {
            platform::address_wake_all(turn.value);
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

std::vector<PairCrew::Report> PairCrew::run(std::span<const Job> jobs, const Work& work) {
    const Nanoseconds called = platform::monotonic_now();
    Block block{.work = &work};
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
    for (const Job& job : jobs) {
        Member* a = enlist(job.key.cpu_a.value());
        Member* b = enlist(job.key.cpu_b.value());
        block.pairs.push_back({.a = a, .b = b, .lines = PairLines(a->fresh_lines(), b->fresh_lines())});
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
        block.next_turn();
    }
    const auto reached = [&block](std::size_t turn) { return block.turn.value.load() >= turn; };
    spin_until(true, [&] { return reached(1); }); // Yields to the caller, which may still be waking the others.
    for (std::size_t index = 0; index < block.pairs.size(); ++index) {
        Block::Pair& pair = block.pairs[index];
        const bool leads = pair.a == &member;
        if (leads || pair.b == &member) {
            if (pair.a->pinned && pair.b->pinned) {
                (*block.work)(index, leads, pair.lines);
            }
            if (leads) {
                pair.ended = platform::monotonic_now();
                block.next_turn();
            }
        } else if (!member.pinned || bench_.layout.share(member.cpu, pair.a->cpu, Level::core) ||
                   bench_.layout.share(member.cpu, pair.b->cpu, Level::core)) {
            ++block.sleepers;
            platform::sleep_while_equal(block.turn.value, static_cast<std::uint32_t>(index + 1));
            --block.sleepers;
        }
        spin_until(false, [&] { return reached(index + 2); });
    }
}

} // namespace threadlat
