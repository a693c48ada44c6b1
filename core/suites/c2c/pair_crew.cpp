#include "core/suites/c2c/pair_crew.h"

#include "core/harness/busy_work.h"
#include "core/primitives/padded.h"
#include "platform/native_thread.h"

#include <algorithm>
#include <map>
#include <span>

namespace threadlat {

struct PairCrew::Member {
    CpuId cpu = 0;
    FreshPages pages{};
    std::span<std::byte> lines{}; ///< For all its pairs in this block.
    Nanoseconds touch_time{};     ///< What it took to make them.
    Warmth* warmth = nullptr;
    bool pinned = false; ///< At a block's start. The other members read it until the block has ended.
    bool stayed = false; ///< And still there at its end.
    platform::WaitWord orders = 0;
    Block* block = nullptr; ///< Null with the last order.
    std::optional<platform::NativeThread> thread{};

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
        std::size_t turn = 0;
        Nanoseconds ended{};
        platform::WaitWord begun = 0;
        std::atomic<bool> slept_on = false;

        [[nodiscard]] bool has(const Member& member) const { return a == &member || b == &member; }
    };

    Padded<std::atomic<std::size_t>> turn{}; ///< 0 is the warm-up. Then each pair has a turn, or all share one.
    std::atomic<std::size_t> cold = 0;
    std::atomic<bool> all_ordered = false;
    Nanoseconds warm_at{};
    std::vector<Pair> pairs{};
    bool side_by_side = false;
    std::atomic<std::size_t> playing = 0; ///< The pairs of this turn that have not ended.
    Nanoseconds patience{};               ///< How long the members spin, once all are warm.
    const Work* work = nullptr;

    /// Not before the warm-up has ended.
    [[nodiscard]] bool is_overdue() const { return platform::monotonic_now() > warm_at + patience; }

    [[nodiscard]] std::size_t last_turn() const { return pairs.back().turn; }

    /// One past the last turn ends the block.
    void begin(std::size_t next) {
        std::span<Pair> due;
        if (next <= last_turn()) {
            due = side_by_side ? std::span(pairs) : std::span(pairs).subspan(next - 1, 1);
        }
        playing = due.size();
        turn.value = next;
        for (Pair& pair : due) {
            pair.begun = 1;
            if (pair.slept_on) {
                platform::address_wake_all(pair.begun);
            }
        }
    }
};

CpuList companions_of(const CpuList& block, const CpuList& compact, const Layout& layout) {
    constexpr std::size_t busy_cores = 2 * block_side;
    CpuList busy; // One CPU of each busy core.
    const auto add_core_of = [&](CpuId cpu) {
        const auto same_core = [&](CpuId other) { return other == cpu || layout.share(cpu, other, Level::core); };
        if (std::ranges::none_of(busy, same_core)) {
            busy.push_back(cpu);
        }
    };
    std::ranges::for_each(block, add_core_of);
    const auto of_block = std::ssize(busy);
    const auto first = static_cast<std::size_t>(std::ranges::find(compact, block.front()) - compact.begin());
    for (std::size_t step = 0; step < compact.size() && busy.size() < busy_cores; ++step) {
        add_core_of(compact[(first + step) % compact.size()]);
    }
    return {busy.begin() + of_block, busy.end()};
}

PairCrew::PairCrew(const Bench& bench) : bench_(bench), compact_(bench.layout.compact(bench.cpus)) {}

PairCrew::~PairCrew() {
    for (auto& entry : members_) {
        entry.second->order(nullptr);
    }
    members_.clear();
}

PairCrew::Member& PairCrew::member_on(CpuId cpu) {
    constexpr std::size_t stack_bytes = std::size_t{256} << 10U;
    if (!members_.contains(cpu)) {
        auto member = std::make_unique<Member>();
        member->cpu = cpu;
        member->warmth = &bench_.warmth[cpu];
        member->thread.emplace([this, &self = *member] { serve(self); }, stack_bytes);
        members_[cpu] = std::move(member);
    }
    return *members_[cpu];
}

std::vector<PairCrew::Member*> PairCrew::prepare(Block& block, std::span<const Job> jobs) {
    std::map<CpuId, std::size_t> pairs_of;
    for (const Job& job : jobs) {
        ++pairs_of[job.key.cpu_a.value()];
        ++pairs_of[job.key.cpu_b.value()];
    }
    CpuList cpus;
    std::ranges::transform(pairs_of, std::back_inserter(cpus), [](const auto& entry) { return entry.first; });
    std::ranges::copy(companions_of(cpus, compact_, bench_.layout), std::back_inserter(cpus));

    std::vector<Member*> taking_part;
    for (const CpuId cpu : cpus) {
        Member& member = member_on(cpu);
        member.lines = member.pages.take(pairs_of[cpu]);
        taking_part.push_back(&member);
    }
    const auto next_lines_of = [&pairs_of](const Member& member) {
        const std::size_t place = --pairs_of[member.cpu];
        return &member.lines[place * PairLines::bytes_per_cpu];
    };
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        Block::Pair& pair = block.pairs[index];
        pair.turn = block.side_by_side ? 1 : index + 1;
        pair.a = &member_on(jobs[index].key.cpu_a.value());
        pair.b = &member_on(jobs[index].key.cpu_b.value());
        pair.lines = PairLines(next_lines_of(*pair.a), next_lines_of(*pair.b));
    }
    return taking_part;
}

std::vector<PairCrew::Report> PairCrew::run(std::span<const Job> jobs, Nanoseconds each, const Work& work) {
    const Nanoseconds called = platform::monotonic_now();
    const bool side_by_side = jobs.front().at_once > 1;
    Block block{.pairs = std::vector<Block::Pair>(jobs.size()),
                .side_by_side = side_by_side,
                .patience = Warmth::patience() + (2 * each * (side_by_side ? 1 : std::ssize(jobs))),
                .work = &work};
    const std::vector<Member*> taking_part = prepare(block, jobs);
    const bool first_warm_up =
        std::ranges::any_of(taking_part, [](const Member* member) { return !member->warmth->known(); });
    block.cold = taking_part.size();
    busy_members_ = static_cast<std::uint32_t>(taking_part.size());
    for (Member* member : taking_part) {
        member->order(&block);
    }
    block.all_ordered = true;
    for (std::uint32_t busy = busy_members_; busy != 0;) {
        busy = platform::sleep_while_equal(busy_members_, busy);
    }

    const Nanoseconds touching = std::ranges::max(taking_part, {}, &Member::touch_time)->touch_time;
    const Nanoseconds before_pairs = first_warm_up ? touching : block.warm_at - called;
    const Nanoseconds last_ended = std::ranges::max_element(block.pairs, {}, &Block::Pair::ended)->ended;
    const Nanoseconds set_up = before_pairs + (platform::monotonic_now() - last_ended);
    std::vector<Report> reports;
    Nanoseconds begun = block.warm_at;
    for (const Block::Pair& pair : block.pairs) {
        reports.push_back(
            {.pinned = pair.a->stayed && pair.b->stayed, .elapsed = pair.ended - begun + (set_up / std::ssize(jobs))});
        begun = side_by_side ? begun : pair.ended;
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
        const Nanoseconds untouched = platform::monotonic_now();
        FreshPages::touch(member.lines);
        member.touch_time = platform::monotonic_now() - untouched;
        member.warmth->warm(bench_.clock);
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
        block.begin(1);
    }
    for (std::size_t index = 0; index < block.pairs.size(); ++index) {
        Block::Pair& pair = block.pairs[index];
        if (!pair.has(member)) {
            continue;
        }
        if (!stand_by(member, block, pair.turn)) {
            pair.slept_on = true;
            platform::sleep_while_equal(pair.begun, 0);
            if (member.pinned && block.is_overdue()) { // Until then its sibling kept the core warm.
                member.warmth->warm(bench_.clock);
            }
        }
        const bool leads = pair.a == &member;
        if (pair.a->pinned && pair.b->pinned) {
            (*block.work)(index, leads, pair.lines);
        }
        if (leads) {
            pair.ended = platform::monotonic_now();
            if (--block.playing == 0) {
                block.begin(pair.turn + 1);
            }
        }
    }
    // To the block's end, so that each pair meets as many busy cores, and so the same turbo limit.
    static_cast<void>(stand_by(member, block, block.last_turn() + 1));
}

/// Spins until that turn. False as soon as the member should sleep instead.
bool PairCrew::stand_by(const Member& member, const Block& block, std::size_t awaited) const {
    const auto disturbs = [&](const Block::Pair& measured) {
        return !measured.has(member) && (bench_.layout.share(member.cpu, measured.a->cpu, Level::core) ||
                                         bench_.layout.share(member.cpu, measured.b->cpu, Level::core));
    };
    for (std::size_t seen = 0, spins = 0;; ++spins) {
        const std::size_t turn = block.turn.value;
        if (turn >= awaited) {
            return true;
        }
        // Some systems' clocks take a lock, which the measuring thread needs too, so look at the time seldom.
        constexpr std::size_t spins_between_looks = 4096;
        const bool overdue = turn != 0 && spins % spins_between_looks == 0 && block.is_overdue();
        const bool is_new_turn = turn != seen && !block.side_by_side; // Side by side, no member is a pair's sibling.
        seen = turn;
        if (!member.pinned || overdue || (is_new_turn && disturbs(block.pairs[turn - 1]))) {
            return false;
        }
        if (turn == 0 && !block.all_ordered) {
            platform::yield(); // The caller may need this CPU to wake the others.
        } else {
            platform::cpu_relax();
        }
    }
}

} // namespace threadlat
