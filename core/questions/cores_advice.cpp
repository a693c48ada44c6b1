#include "core/questions/cores_advice.h"

#include "core/analysis/maps/advice.h"
#include "core/model/finding_codes.h"
#include "core/wording/doubts.h"

#include <algorithm>
#include <fmt/format.h>
#include <ranges>

namespace threadlat {
namespace {

void add_choice(Finding& finding, const GroupChoice& choice, const std::vector<CoreGroup>& groups) {
    const CoreGroup& best = *choice.best;
    const bool is_any_one = choice.has_equals && choice.cpus == best.cpus;
    finding.decide(is_any_one ? "Keep threads that share data inside one {tier}"
                              : "Keep threads that share data on CPUs {cpus}",
                   {{"tier", as::Name(best.noun)}});
    finding.add(" {nearest_ns} there, and {farthest_ns}", {{"nearest_ns", as::Time{best.inside_ns}},
                                                           {"farthest_ns", as::Time{choice.farthest_ns}},
                                                           {"farthest_cpus", as::Cpus{choice.farthest->cpus}}});
    if (is_any_one) {
        finding.add(groups.size() > 2 ? " to the farthest other one." : " to the other one.");
    } else {
        finding.add(choice.is_slowest_inside ? " among CPUs {farthest_cpus}."
                                             : " to CPUs {farthest_cpus}, which are the farthest.");
    }
    const auto has_less_l3 = [&best](const CoreGroup& other) {
        return other.l3_bytes && other.l3_bytes < best.l3_bytes;
    };
    const auto has_as_much = [&best](const CoreGroup& other) {
        return &other != &best && other.l3_bytes >= best.l3_bytes;
    };
    if (is_any_one && std::ranges::any_of(groups, has_less_l3) && std::ranges::none_of(groups, has_as_much)) {
        finding.add(" {best} has the largest L3.", {{"best", as::Name(best.name)}});
    }
}

} // namespace

Table table_of(const std::vector<CoreGroup>& groups) {
    constexpr std::size_t most_rows = 8;
    Table table{.columns = {"group", "kind", "L3", "inside", "CPUs", "Windows mask"}, .most_rows_on_a_card = most_rows};
    for (const CoreGroup& group : groups) {
        table.rows.push_back({group.name, group.name.ends_with(group.kind) ? "" : group.kind,
                              group.l3_bytes ? format_megabytes(*group.l3_bytes) : "",
                              group.inside_ns ? format_time(*group.inside_ns) : "", format_cpus(group.cpus),
                              windows_affinity(group.cpus)});
    }
    return without_empty_columns(std::move(table));
}

Answer advise_on_cores(const TieredMap& map, const std::vector<CoreGroup>& groups) {
    const GroupChoice choice = choose_group(groups, map.latencies);
    Answer answer{.finding = {.code = findings::cores_advice}, .blocks = {table_of(groups)}};
    Finding& finding = answer.finding;
    finding.add(map.test == "c2c.wake" ? "Waking another core takes" : "Moving a cache line takes",
                {{"cpus", as::Cpus{choice.cpus}}});
    if (choice.farthest != nullptr) {
        add_choice(finding, choice, groups);
    } else {
        finding.decide("No group of cores is better for sharing data");
        finding.add(" about {farthest_ns} between the CPUs that were measured.",
                    {{"farthest_ns", as::Time{map.tiers.back().median_ns}}});
    }
    if (const Verdict verdict = map.verdict(); verdict.status != Status::ok) {
        finding.add(" This is in doubt: {doubt}.", {{"doubt", as::Name(plain_reason(verdict.reason))}});
    }
    return answer;
}

} // namespace threadlat
