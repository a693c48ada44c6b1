#include "core/suites/timer/program_census.h"

#include "core/text/unicode.h"

#include <algorithm>
#include <utility>

namespace threadlat {
namespace {

constexpr std::size_t most_threads_of_a_process = 512;
constexpr std::size_t most_programs_named = 256;
constexpr Nanoseconds time_for_threads = std::chrono::milliseconds(10);

void add_threads_that_ran(std::vector<ProgramRun>& runs, const std::string& name, const platform::Threads& before,
                          const platform::Threads& after) {
    for (const auto& [id, now] : after) {
        const platform::ThreadTotals earlier = before.contains(id) ? before.at(id) : platform::ThreadTotals{};
        if (now.cpu_time > earlier.cpu_time) {
            runs.push_back({.name = name,
                            .time = now.cpu_time - earlier.cpu_time,
                            .turns = now.turns > earlier.turns ? now.turns - earlier.turns : 1,
                            .cpu = now.last_cpu});
        }
    }
}

} // namespace

std::vector<ProgramRun> ProgramCensus::take() {
    const bool is_first = known_.empty();
    const std::map<platform::TaskId, Nanoseconds> times = platform::cpu_times_of_processes();
    std::erase_if(known_, [&times](const auto& entry) { return !times.contains(entry.first); });

    std::vector<std::pair<Nanoseconds, platform::TaskId>> busiest_first;
    for (const auto& [id, time] : times) {
        const auto [process, is_new] = known_.try_emplace(id);
        if (is_new && !is_first) { // All that it has done, it did since the last call.
            process->second.threads.emplace();
        }
        if (const Nanoseconds used = time - std::exchange(process->second.cpu_time, time); used > Nanoseconds{}) {
            busiest_first.emplace_back(used, id);
        }
    }
    std::ranges::sort(busiest_first, std::greater{});

    std::vector<ProgramRun> runs;
    const Nanoseconds deadline = platform::monotonic_now() + time_for_threads;
    for (std::size_t place = 0; const auto& [used, id] : busiest_first) {
        const bool has_time = platform::monotonic_now() < deadline;
        std::optional<platform::Threads>& threads = known_[id].threads;
        const auto before =
            std::exchange(threads, has_time ? platform::threads_of(id, most_threads_of_a_process) : std::nullopt);
        const std::string name =
            !is_first && place++ < most_programs_named ? printable(platform::name_of_process(id)) : "";
        if (name.empty()) {
            continue;
        }
        if (before && threads) {
            add_threads_that_ran(runs, name, *before, *threads);
        } else {
            runs.push_back({.name = name, .time = used});
        }
    }
    return runs;
}

} // namespace threadlat
