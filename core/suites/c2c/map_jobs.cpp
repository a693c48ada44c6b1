#include "core/suites/c2c/map_jobs.h"

#include "core/suites/c2c/map_sample.h"
#include "core/suites/c2c/pair_crew.h"
#include "core/suites/c2c/tournament.h"
#include "core/text/errors.h"

#include <algorithm>
#include <fmt/format.h>
#include <span>

namespace threadlat {
namespace {

/// Above so many CPUs, a serial map takes a sample unless they are named.
constexpr std::size_t usual_largest_map = 256;

CpuList cpus_to_map(Planning& planning) {
    const CpuList& all = planning.cpus().compact();
    const bool is_parallel = planning.choices().parallel != 1U;
    const std::optional<std::size_t> own_limit = is_parallel ? std::nullopt : planning.choices().largest_map;
    const std::size_t most = own_limit.value_or(is_parallel ? most_cpus_in_a_map : usual_largest_map);
    if ((own_limit || !planning.choices().names_cpus) && all.size() > most) {
        CpuList sample = sample_of(planning.cpus(), most);
        planning.warn(
            {.code = warnings::sampled_map,
             .text = fmt::format("The map shows a sample of {} of the {} CPUs. To map {}.", sample.size(), all.size(),
                                 is_parallel ? "others, name them" : "them all, measure pairs side by side"),
             .remedy = is_parallel ? by_option(options::cpus) : by_option(options::parallel, "auto")});
        return sample;
    }
    if (all.size() > most_cpus_in_a_map) {
        throw OptionError("cpus", fmt::format("a map takes at most {} CPUs, not {}", most_cpus_in_a_map, all.size()));
    }
    return all;
}

/// As many as were asked for, if each can have two cores to itself.
std::uint32_t pairs_at_once(std::size_t cores, Planning& planning) {
    const auto fitting = static_cast<std::uint32_t>(std::max<std::size_t>(1, cores / 2));
    const std::uint32_t wanted = planning.choices().parallel.value_or(fitting);
    if (wanted > fitting) {
        planning.warn(
            {.code = warnings::parallel_limited,
             .text = fmt::format(
                 "The map is measured {} at a time, not {}: pairs that run together share no core, and it has {}.",
                 count_of(fitting, "pair"), wanted, count_of(cores, "core"))});
    }
    return std::min(wanted, fitting);
}

void add_rounds(Job job, const CpuGroups& cores, Planning& planning) {
    std::uint32_t rounds = 0;
    for_each_round(cores, job.at_once, [&](std::span<const CpuPair> pairs) {
        job.block = rounds++;
        for (const CpuPair& pair : pairs) {
            std::tie(job.key.cpu_a, job.key.cpu_b) = pair;
            planning.add(job);
        }
    });
}

/// The pairs between the CPUs from `top` on and those from `left` on.
void add_block(Job job, const CpuList& cpus, std::size_t top, std::size_t left, Planning& planning) {
    for (std::size_t i = top; i < std::min(top + block_side, cpus.size()); ++i) {
        for (std::size_t j = std::max(left, i + 1); j < std::min(left + block_side, cpus.size()); ++j) {
            job.key.cpu_a = std::min(cpus[i], cpus[j]);
            job.key.cpu_b = std::max(cpus[i], cpus[j]);
            planning.add(job);
        }
    }
}

} // namespace

void add_map_jobs(const Job& job, Planning& planning) {
    const CpuList cpus = cpus_to_map(planning);
    if (cpus.size() < 2) {
        planning.add_on_two_cpus(job);
    }
    planning.make_room_for(cpus.size() * (cpus.size() - 1) / 2);
    const CpuGroups cores = planning.cpus().layout().cores_of(cpus);
    Job in_block = job;
    in_block.at_once = pairs_at_once(cores.size(), planning);
    if (in_block.at_once > 1) {
        add_rounds(in_block, cores, planning);
        return;
    }
    std::uint32_t blocks = 0;
    for (std::size_t top = 0; top < cpus.size(); top += block_side) {
        for (std::size_t left = top; left < cpus.size(); left += block_side) {
            in_block.block = blocks++;
            add_block(in_block, cpus, top, left, planning);
        }
    }
}

} // namespace threadlat
