#include "core/harness/watched_team.h"

#include "core/harness/heartbeat.h"

#include <algorithm>
#include <functional>
#include <map>

namespace threadlat {
namespace {

/// The running totals from which the seats' accounts are made.
struct Totals {
    platform::IdleTimes idle{};
    Nanoseconds process_cpu{};
    Nanoseconds wall{};
};

class TeamWatch {
public:
    TeamWatch(const Bench& bench, const WatchedTeam& team) : bench_(bench), team_(team), reports_(team.seats.size()) {
        for (std::size_t member = 0; member < team.seats.size(); ++member) {
            members_of_[team.seats[member]].push_back(member);
        }
        if (!team.helpers_seat.empty()) {
            members_of_.try_emplace(team.helpers_seat);
        }
        const auto is_alone = [this](const CpuList& seat) { return has_one_thread(seat); };
        needs_idle_times_ = team.sleeps == Sleeps::maybe || !std::ranges::all_of(team.seats, is_alone);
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
        Member member(index, has_one_thread(team_.seats[index])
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
        std::vector<SeatLoss> losses;
        for (const auto& [seat, members] : members_of_) {
            SeatAccount account{.capacity = (after.wall - before_.wall) * std::ssize(seat),
                                .own = part_of_extra_cpu(std::max(extra_cpu, Nanoseconds{}), seat),
                                .idle = platform::idle_between(before_.idle, after.idle, seat),
                                .rounding = after.idle.step * std::ssize(seat)};
            for (const std::size_t member : members) {
                account.own += reports_[member].cpu;
                account.only_thread = reports_[member].account;
            }
            losses.push_back(
                {.share = foreign_share(account),
                 .stolen_share = std::chrono::duration<double>(stolen_from(seat, after)) / account.capacity});
        }
        return check_team(losses);
    }

private:
    struct Report {
        std::optional<ThreadAccount> account{};
        Nanoseconds cpu{};
    };

    [[nodiscard]] bool has_one_thread(const CpuList& seat) const {
        return seat.size() == 1 && members_of_.at(seat).size() == 1 && seat != team_.helpers_seat;
    }

    [[nodiscard]] Nanoseconds stolen_from(const CpuList& seat, const Totals& after) const {
        Nanoseconds stolen{};
        for (const CpuId cpu : seat) {
            if (before_.idle.stolen.contains(cpu) && after.idle.stolen.contains(cpu)) {
                stolen += after.idle.stolen.at(cpu) - before_.idle.stolen.at(cpu);
            }
        }
        return stolen;
    }

    [[nodiscard]] platform::IdleTimes read_idle_times() const {
        return needs_idle_times_ ? platform::idle_times() : platform::IdleTimes{};
    }

    [[nodiscard]] Nanoseconds part_of_extra_cpu(Nanoseconds extra, const CpuList& seat) const {
        if (!team_.helpers_seat.empty()) {
            return seat == team_.helpers_seat || team_.helpers_stray ? extra : Nanoseconds{};
        }
        return extra * std::ssize(members_of_.at(seat)) / std::ssize(team_.seats);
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
    if (team.progress || team.seats.size() > 2) { // A plain pair forms no convoy.
        heartbeat.emplace([&watch] { return watch.progress(); }, bench.report_progress);
    }
    const auto run_member = [&](std::size_t index) { watch.run_member(index, work); };
    run_team(team.seats, run_member,
             {.is_realtime = team.is_realtime,
              .once_seated = [&watch] { watch.begin(); },
              .on_progress = [&watch] { watch.note_progress(); }});
    Verdict verdict = watch.verdict();
    heartbeat.reset();
    bench.report_progress();
    return verdict;
}

} // namespace threadlat
