#include "core/analysis/measurement.h"

#include "core/text/words.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace threadlat {
namespace {

constexpr std::size_t most_map_tests = 16;

void add_run(Repeats& repeats, const DistinctRun& run, const Row& row) {
    const RunRow one{.run = run.run, .row = &row, .place = run.place, .sitting = run.sitting};
    if (run.apart.empty()) {
        repeats.used.push_back(one);
    } else {
        repeats.left_out.push_back({.from = one, .why = LeftOut::Why::apart, .reason = run.apart});
    }
}

/// The program that measured may have had another system, and another standard library, than this one.
void name_as_measured(TestInfo& info, const RunRow& one) {
    const std::string& primitive = one.row->primitive.text();
    if (!info.name.empty() && info.name == info.primitive && !primitive.empty()) {
        info.name = primitive;
    }
    if (const std::size_t bracket = primitive.find('('); // As in "std::shared_mutex (libc++ 22)".
        info.has(traits::differs_in_msvc) && one.run->header.is_of_windows() && bracket != std::string::npos) {
        if (const std::string library = primitive.substr(bracket, primitive.find(' ', bracket) - bracket);
            library != "(MSVC") {
            info.name += " " + library + ")";
            info.traits.emplace_back(traits::not_msvcs);
        }
    }
}

/// As this program knows the test, or else as its run describes it. A CSV describes none, so there the row must tell.
TestInfo info_of(const RunRow& one, const TestList& known) {
    const RowKey& key = one.row->key;
    TestInfo info{.id = key.test};
    if (const TestInfo* listed = known.find(key.test)) {
        info = *listed;
    } else if (const auto described = one.run->header.tests.find(key.test); described != one.run->header.tests.end()) {
        info = described->second;
    }
    name_as_measured(info, one);
    if (info.name.empty()) {
        info.name = key.test.substr(key.test.find('.') + 1);
        if (key.setting.number(sweeps::hold)) {
            info.traits.emplace_back(traits::lock);
        }
    }
    if (info.action.empty()) {
        info.action = key.suite() == samples_suite ? info.name : key.test;
    }
    return info;
}

void warn_of_rows_set_apart(Measurements& all) {
    constexpr std::size_t most_named = 3;
    constexpr auto differences = std::to_array<std::pair<Reason::Known, std::string_view>>(
        {{reasons::other_method, "by another method"},
         {reasons::other_threshold, "with another threshold for stalls"},
         {reasons::other_cpus, "on CPUs that share another cache"}});
    for (const auto& [reason, difference] : differences) {
        std::set<std::string> tests;
        for (const Measurement& row : all.rows) {
            if (std::ranges::count(row.runs.left_out, Reason(reason), &LeftOut::reason) != 0) {
                tests.insert(row.key.test);
            }
        }
        if (!tests.empty()) {
            all.warnings.push_back({.code = warnings::mixed_runs,
                                    .text = fmt::format("Some runs measured {} {}. The figures leave those out.",
                                                        listed({tests.begin(), tests.end()}, most_named), difference)});
        }
    }
}

void note_map_test(Measurements& all, const RunRow& pair, const TestList& known) {
    const std::string& test = pair.row->key.test;
    if (std::ranges::count(all.map_tests, test) == 0 && all.map_tests.size() < most_map_tests) {
        all.map_tests.push_back(test);
        all.tests.try_emplace(test, info_of(pair, known));
    }
}

} // namespace

const Run& Measurements::lead() const {
    static const Run none;
    const auto first = std::ranges::find(runs, Reason(), &DistinctRun::apart);
    return first == runs.end() ? none : *first->run;
}

std::vector<const Run*> Measurements::pooled_runs() const {
    std::vector<const Run*> pooled;
    for (const DistinctRun& one : runs) {
        if (one.apart.empty()) {
            pooled.push_back(one.run);
        }
    }
    return pooled;
}

const Measurement* Measurements::find(const RowKey& key) const {
    const auto place = row_places.find(key);
    return place == row_places.end() ? nullptr : &rows[place->second];
}

const Measurement* Measurements::find_sound(const RowKey& key) const {
    const Measurement* found = find(key);
    return found != nullptr && found->is_sound() ? found : nullptr;
}

std::vector<const Measurement*> Measurements::teams_like(const RowKey& key) const {
    const RowKey rest = key.without_team();
    std::vector<const Measurement*> teams;
    for (auto [place, end] = team_places.equal_range(hash_of(rest)); place != end; ++place) {
        if (const Measurement& row = rows[place->second]; row.key.without_team() == rest) {
            teams.push_back(&row);
        }
    }
    return teams;
}

void Measurements::each_pair(std::string_view test,
                             const std::function<void(CpuId, CpuId, const Repeats&)>& visit) const {
    struct PairRow {
        std::pair<CpuId, CpuId> cpus;
        const DistinctRun* run = nullptr;
        const Row* row = nullptr;
    };
    std::vector<PairRow> waiting;
    Repeats repeats;
    const auto visit_waiting = [&] {
        for (auto one = waiting.begin(); one != waiting.end(); ++one) {
            add_run(repeats, *one->run, *one->row);
            if (one + 1 == waiting.end() || (one + 1)->cpus != one->cpus) {
                repeats.leave_out_what_does_not_count();
                visit(one->cpus.first, one->cpus.second, repeats);
                repeats.used.clear();
                repeats.left_out.clear();
            }
        }
        waiting.clear();
    };
    for (const DistinctRun& run : runs) {
        for (const Row& row : run.run->rows) {
            if (row.key.test == test && row.key.cpu_a && row.key.cpu_b) {
                waiting.push_back({.cpus = std::minmax(*row.key.cpu_a, *row.key.cpu_b), .run = &run, .row = &row});
            }
            if (runs.size() == 1) { // No other run can add to this pair.
                visit_waiting();
            }
        }
    }
    std::ranges::stable_sort(waiting, {}, &PairRow::cpus);
    visit_waiting();
}

Measurements measurements_of(const Results& results, const TestList& known) {
    Measurements all{.warnings = results.warnings};
    all.runs = distinct_runs(results, all.warnings);
    std::map<std::pair<std::size_t, RowKey>, Repeats> by_key;
    for (const DistinctRun& run : all.runs) {
        for (const Row& row : run.run->rows) {
            if (row.key.is_map_pair()) {
                note_map_test(all, {.run = run.run, .row = &row}, known);
            } else {
                add_run(by_key[{known.rank_of(row.key.test), row.key.on_any_cpus()}], run, row);
            }
        }
    }
    std::ranges::sort(all.map_tests, {},
                      [](const std::string& test) { return std::pair(test == imported_map_test, test); });
    all.rows.reserve(by_key.size());
    for (auto& [ranked_key, repeats] : by_key) {
        repeats.leave_out_what_does_not_count();
        const RowKey& key = ranked_key.second;
        const RunRow& first = repeats.used.empty() ? repeats.left_out.front().from : repeats.used.front();
        Measurement row{repeats.pooled(), info_of(first, known), std::move(repeats)};
        row.key = key;
        all.tests.try_emplace(key.test, row.test);
        all.row_places[key] = all.rows.size();
        all.team_places.emplace(hash_of(key.without_team()), all.rows.size());
        all.rows.push_back(std::move(row));
    }
    warn_of_rows_set_apart(all);
    return all;
}

} // namespace threadlat
