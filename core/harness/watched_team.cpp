#include "core/harness/watched_team.h"

#include "core/harness/heartbeat.h"

#include <algorithm>
#include <functional>
#include <map>

namespace threadlat {
namespace {

/// The running totals from which the affinities' accounts are made.
struct Totals {
    platform::IdleTimes idle{};
    Nanoseconds process_cpu{};
    Nanoseconds wall{};
};

class TeamWatch {
public:
    TeamWatch(const Bench& bench, const WatchedTeam& team)
        : bench_(bench), team_(team), reports_(team.affinities.size()) {
        for (std::size_t member = 0; member < team.affinities.size(); ++member) {
            members_of_[team.affinities[member]].push_back(member);
        }
        if (!team.helpers_affinity.empty()) {
            members_of_.try_emplace(team.helpers_affinity);
        }
        const auto is_alone = [this](const CpuList& affinity) { return has_one_thread(affinity); };
        needs_idle_times_ = team.sleeps == Sleeps::maybe || !std::ranges::all_of(team.affinities, is_alone);
    }

    /// Reading the idle times takes a while on a large machine, so both ends leave that out of the wall time.
    void begin() {
        before_.process_cpu = platform::process_cpu_time();
        before_.idle = read_idle_times();
        before_.wall = platform::monotonic_now();
    }

    /// On the member's own thread.
    void run_member(std::size_t index, const std::function<void(Member&)>& work) {
        note_progress();
        const Nanoseconds cpu = platform::thread_cpu_time();
        Member member(index, has_one_thread(team_.affinities[index])
                                 ? std::optional(ThreadWatch(team_.sleeps, bench_.counts_switches))
                                 : std::nullopt);
        work(member);
        reports_[index] = {.account = member.account(), .cpu = platform::thread_cpu_time() - cpu};
        note_progress();
    }

    void note_progress() { ++steps_; }
    [[nodiscard]] std::uint64_t progress() const { return steps_ + (team_.progress ? team_.progress() : 0); }

    /// Once all members have ended.
    [[nodiscard]] Verdict verdict() const {
        const Nanoseconds ended = platform::monotonic_now();
        const Totals after{.idle = read_idle_times(), .process_cpu = platform::process_cpu_time(), .wall = ended};
        // What the process used besides its members' work: their helpers, and waking and ending them.
        Nanoseconds extra_cpu = after.process_cpu - before_.process_cpu;
        for (const Report& report : reports_) {
            extra_cpu -= report.cpu;
        }
        std::vector<CpuLoss> losses;
        for (const auto& [affinity, members] : members_of_) {
            CpuAccount account{.capacity = (after.wall - before_.wall) * std::ssize(affinity),
                               .own = part_of_extra_cpu(std::max(extra_cpu, Nanoseconds{}), affinity),
                               .idle = platform::idle_between(before_.idle, after.idle, affinity),
                               .rounding = after.idle.step * std::ssize(affinity)};
            for (const std::size_t member : members) {
                account.own += reports_[member].cpu;
                account.only_thread = reports_[member].account;
            }
            losses.push_back(
                {.share = foreign_share(account),
                 .stolen_share = std::chrono::duration<double>(stolen_from(affinity, after)) / account.capacity});
        }
        return check_team(losses);
    }

private:
    struct Report {
        std::optional<ThreadAccount> account{};
        Nanoseconds cpu{};
    };

    [[nodiscard]] bool has_one_thread(const CpuList& affinity) const {
        return affinity.size() == 1 && members_of_.at(affinity).size() == 1 && affinity != team_.helpers_affinity;
    }

    [[nodiscard]] Nanoseconds stolen_from(const CpuList& affinity, const Totals& after) const {
        Nanoseconds stolen{};
        for (const CpuId cpu : affinity) {
            if (before_.idle.stolen.contains(cpu) && after.idle.stolen.contains(cpu)) {
                stolen += after.idle.stolen.at(cpu) - before_.idle.stolen.at(cpu);
            }
        }
        return stolen;
    }

    [[nodiscard]] platform::IdleTimes read_idle_times() const {
        return needs_idle_times_ ? platform::idle_times() : platform::IdleTimes{};
    }

    [[nodiscard]] Nanoseconds part_of_extra_cpu(Nanoseconds extra, const CpuList& affinity) const {
        if (!team_.helpers_affinity.empty()) {
            return affinity == team_.helpers_affinity || team_.helpers_stray ? extra : Nanoseconds{};
        }
        return extra * std::ssize(members_of_.at(affinity)) / std::ssize(team_.affinities);
    }

    const Bench& bench_;
    const WatchedTeam& team_;
    std::map<CpuList, std::vector<std::size_t>> members_of_;
    bool needs_idle_times_ = false;
    std::vector<Report> reports_;
    Totals before_;
    std::atomic<std::uint64_t> steps_ = 0;
};

} // namespace

Verdict run_watched(const Bench& bench, const WatchedTeam& team, const std::function<void(Member&)>& work) {
    TeamWatch watch(bench, team);
    std::optional<Heartbeat> heartbeat;
    if (team.progress || team.affinities.size() > 2) { // A plain pair forms no convoy.
        heartbeat.emplace([&watch] { return watch.progress(); }, bench.report_progress);
    }
    const auto run_member = [&](std::size_t index) { watch.run_member(index, work); };
    run_team(team.affinities, run_member,
             {.is_realtime = team.is_realtime,
              .once_placed = [&watch] { watch.begin(); },
              .on_progress = [&watch] { watch.note_progress(); }});
    Verdict verdict = watch.verdict();
    heartbeat.reset();
    bench.report_progress();
    return verdict;
}

} // namespace threadlat
