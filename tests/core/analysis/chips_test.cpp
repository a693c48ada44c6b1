// Kinds of chip that are easy to explain wrongly: samples of each, and generated ones.
#include "core/analysis/compare/comparison.h"
#include "core/analysis/maps/advice.h"
#include "core/exports/exports.h"
#include "core/files/input.h"
#include "core/wording/advice_words.h"
#include "tests/support/matchers.h"
#include "tests/support/synthetic.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <numeric>

namespace threadlat {
namespace {

using namespace test;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string sample(const std::string& name) {
    return platform::path_to_utf8(source_path("tests/samples/maps/" + name));
}

Overview overview_of_sample(const std::string& name) { return test::overview_of(load_results(sample(name + ".csv"))); }

/// "cluster: 0-1 2-3", for each tier but the last.
std::vector<std::string> tiers_in(const Overview& overview) {
    std::vector<std::string> lines;
    for (const Tier& tier : overview.map()->tiers) {
        std::vector<std::string> groups;
        std::ranges::transform(real_groups(tier), std::back_inserter(groups), format_cpus);
        lines.push_back(fmt::format("{}: {}", tier.name, fmt::join(groups, " ")));
    }
    lines.pop_back();
    return lines;
}

std::string all_text(const std::vector<Finding>& findings) {
    std::string text;
    for (const Finding& finding : findings) {
        text += finding.code.text() + ": " + sentence(finding) + "\n";
    }
    return text;
}

TEST(SampleMaps, HaveOnlyTheTiersThatTheyShow) {
    const std::map<std::string, std::vector<std::string>> expected{
        {"two-core-clusters", {"cluster: 0-1 2-3 4-5 6-7"}},
        {"slow-second-socket", {"cluster: 0-3"}},
        {"slow-small-cores", {"SMT pair: 0-1 2-3 4-5 6-7"}},
        {"small-core-clusters", {"cluster: 0-1 2-3 4-5 6-7", "cluster: 0-1 2-3 4-5 6-7 8-11 12-15"}},
        {"unequal-clusters", {"cluster: 0-5 6-11"}},
        {"two-dies", {"cluster: 0-2 3-5 6-8 9-11"}},
        {"one-fast-socket", {"cluster: 0-2 3-5 6-8 9-11 12-14 15-17"}},
        {"split-pairs", {"SMT pair: 0-1 6-7"}}};
    for (const auto& [name, tiers] : expected) {
        EXPECT_EQ(tiers_in(overview_of_sample(name)), tiers) << name;
    }
}

TEST(SampleMaps, SayWhatIsUneven) {
    const auto findings_of = [](const char* name) { return all_text(overview_of_sample(name).findings); };
    EXPECT_THAT(
        findings_of("slow-second-socket"),
        HasSubstr("CPUs 0-3 are a group: 110 ns among themselves, against 330 ns to reach the others, and 502 ns"));
    EXPECT_THAT(findings_of("small-core-clusters"),
                HasSubstr("CPUs 8-11 and 12-15 are clusters: 160 ns inside one, against 281 ns"));
    EXPECT_THAT(findings_of("small-core-clusters"), HasSubstr("137 ns against 30.1 ns"));
    EXPECT_THAT(findings_of("slow-small-cores"), HasSubstr("slow-cpu: CPUs 8-11 are slower"));
    EXPECT_THAT(findings_of("one-fast-socket"),
                testing::AllOf(HasSubstr("uneven-parts: CPUs 0-8 are closer to each other"), Not(HasSubstr("slow"))));
    EXPECT_THAT(findings_of("unequal-clusters"),
                testing::AllOf(HasSubstr("among CPUs 0-5, against"), Not(HasSubstr("slow"))));
}

TEST(SampleMaps, GiveAdviceItsBestPairUnlessThatIsOfSiblings) {
    EXPECT_NEAR(advise(*overview_of_sample("two-core-clusters").map(), {}, 2).worst_pair_ns.value(), 54.2, 0.01);
    const Advice beside_siblings = advise(*overview_of_sample("split-pairs").map(), {}, 2);
    EXPECT_GT(beside_siblings.worst_pair_ns, 39);
    EXPECT_THAT(explain(beside_siblings, *overview_of_sample("split-pairs").map(), {}),
                HasSubstr("such as 0-1 take 6.10 ns"));
}

TEST(SampleMaps, MatchAnL3ThatSomeCpusAreOutside) {
    Results results = load_results(sample("outside-l3.csv"));
    apply_topology(results, load_topology(sample("outside-l3.xml")));
    EXPECT_THAT(all_text(test::overview_of(results).findings),
                testing::AllOf(HasSubstr("CPUs 0-3 match the one cache group"), Not(HasSubstr("structure"))));
}

/// A chip of groups of cores, in one or two sockets, on shuffled CPU numbers.
class Chip {
public:
    explicit Chip(Random& random)
        : threads_(1 + (random() % 2)), sockets_(1 + (random() % 2)),
          has_slow_socket_(sockets_ == 2 && random() % 2 == 0), has_slow_group_(random() % 3 == 0) {
        const std::size_t groups_per_socket = 2 + (random() % 3);
        const bool of_two_cores = random() % 3 == 0;
        for (std::size_t group = 0, core = 0; group < sockets_ * groups_per_socket; ++group) {
            for (std::size_t cores = of_two_cores ? 2 : 3 + (random() % 4); cores > 0; --cores, ++core) {
                places_.insert(places_.end(), threads_,
                               {.core = core, .group = group, .socket = group / groups_per_socket});
            }
        }
        std::shuffle(places_.begin(), places_.end(), random);
        map_ = make_map(places_.size(), [&](std::size_t i, std::size_t j) {
            const double ns =
                latency(places_[i], places_[j]) * (0.96 + (0.08 * static_cast<double>(random() % 1000) / 1000));
            const bool could_be_outvoted = ns > 60; // Or the gap would be all that is known of a small group.
            return could_be_outvoted && random() % 30 == 0 ? 0 : ns;
        });
    }

    [[nodiscard]] const LatencyMap& map() const { return map_; }
    [[nodiscard]] bool has_smt() const { return threads_ == 2; }
    [[nodiscard]] bool has_slow_socket() const { return has_slow_socket_; }

    /// A socket whose groups are no closer than those of the other socket are shows as no tier.
    [[nodiscard]] std::vector<CpuGroups> tiers() const {
        std::vector<CpuGroups> all;
        if (has_smt()) {
            all.push_back(groups_by(&Place::core));
        }
        all.push_back(groups_by(&Place::group));
        if (sockets_ == 2 && !has_slow_socket_) {
            all.push_back(groups_by(&Place::socket));
        }
        all.push_back({map_.cpus()});
        return all;
    }

private:
    struct Place {
        std::size_t core = 0;
        std::size_t group = 0;
        std::size_t socket = 0;
    };

    [[nodiscard]] double latency(const Place& a, const Place& b) const {
        if (a.core == b.core) {
            return 7;
        }
        if (a.group == b.group) {
            return has_slow_group_ && a.group == 1 ? 40 : 25;
        }
        return a.socket != b.socket || (has_slow_socket_ && a.socket == 1) ? 200 : 100;
    }

    [[nodiscard]] CpuGroups groups_by(std::size_t Place::* level) const {
        std::map<std::size_t, CpuList> by_number;
        for (CpuId cpu = 0; cpu < places_.size(); ++cpu) {
            by_number[places_[cpu].*level].push_back(cpu);
        }
        CpuGroups groups;
        std::ranges::transform(by_number, std::back_inserter(groups), [](const auto& entry) { return entry.second; });
        std::ranges::sort(groups);
        return groups;
    }

    std::size_t threads_;
    std::size_t sockets_;
    bool has_slow_socket_;
    bool has_slow_group_;
    std::vector<Place> places_;
    LatencyMap map_;
};

Results results_of(const LatencyMap& map) {
    std::string text;
    write_matrix_csv(map, [&text](std::string_view piece) { text += piece; });
    return read_text(text);
}

LatencyMap renumbered(const LatencyMap& map, Random& random) {
    std::vector<std::size_t> places(map.size());
    std::iota(places.begin(), places.end(), std::size_t{0});
    std::shuffle(places.begin(), places.end(), random);
    return make_map(map.size(), [&](std::size_t i, std::size_t j) { return map.at(places[i], places[j]).value_or(0); });
}

TEST(GeneratedChips, HaveTheirTiersAndNoOthers) {
    Random random(1);
    for (int round = 0; round < 150; ++round) {
        const Chip chip(random);
        const Overview overview = test::overview_of(results_of(chip.map()));
        const std::vector<Tier>& tiers = overview.map()->tiers;
        std::vector<CpuGroups> found;
        std::ranges::transform(tiers, std::back_inserter(found), &Tier::groups);
        ASSERT_EQ(found, chip.tiers()) << round;
        ASSERT_EQ(tiers.front().kind == TierKind::smt_pair, chip.has_smt()) << round;
        const std::string findings = all_text(overview.findings);
        ASSERT_EQ(findings.find("closer to each other") != std::string::npos, chip.has_slow_socket())
            << round << findings;
        ASSERT_THAT(findings, Not(HasSubstr("slow-"))) << round;
    }
}

TEST(GeneratedChips, WithSlowerCoresSayWhich) {
    Random random(2);
    for (int round = 0; round < 60; ++round) {
        const std::size_t fast = 8 + (2 * (random() % 5));
        const std::size_t cpus = fast + 4 + (random() % 9);
        const auto factor = [fast](std::size_t cpu) { return cpu < fast ? 1 : 1.5; };
        const LatencyMap map = make_map(cpus, [&](std::size_t i, std::size_t j) {
            const bool are_siblings = round % 2 == 0 && j < fast && i / 2 == j / 2;
            return (are_siblings ? 5 : 32 * factor(i) * factor(j)) * (1 + (static_cast<double>(random() % 100) / 2000));
        });
        ASSERT_THAT(all_text(test::overview_of(results_of(map)).findings),
                    HasSubstr(fmt::format("CPUs {}-{} are slower:", fast, cpus - 1)))
            << round;
    }
}

TEST(GeneratedChips, ReadTheSameHoweverTheirCpusAreNumbered) {
    Random random(3);
    const auto medians_of = [](const LatencyMap& map) {
        std::vector<double> medians;
        std::ranges::transform(find_tiers(map), std::back_inserter(medians), &Tier::median_ns);
        return medians;
    };
    const auto compared = [](const LatencyMap& base, const LatencyMap& next) {
        std::string text;
        for (const ComparedRow& row : compare(results_of(base), results_of(next), {}).rows) {
            text += fmt::format("{} {} {}\n", title_of(row), row.base_ns.value_or(0), row.new_ns.value_or(0));
        }
        return text;
    };
    for (int round = 0; round < 40; ++round) {
        const Chip base(random);
        const Chip next(random);
        ASSERT_EQ(compared(renumbered(base.map(), random), renumbered(next.map(), random)),
                  compared(base.map(), next.map()))
            << round;
        // Even where noise leaves the tiers in doubt.
        const LatencyMap noisy = make_map(base.map().size(), [&](std::size_t i, std::size_t j) {
            return std::round(base.map().at(i, j).value_or(0) * (1 + (static_cast<double>(random() % 100) / 60)));
        });
        ASSERT_EQ(medians_of(renumbered(noisy, random)), medians_of(noisy)) << round;
    }
}

TEST(TwoChips, AreEachSummedUpByTheirOwnTiers) {
    const auto chip = [](std::size_t sibling_stride, double scale) {
        return results_of(make_map(16, [=](std::size_t i, std::size_t j) {
            const auto core = [=](std::size_t cpu) { return sibling_stride == 1 ? cpu / 2 : cpu % 8; };
            return scale * (core(i) == core(j) ? 8 : (core(i) / 4 == core(j) / 4 ? 20 : 80));
        }));
    };
    const Comparison comparison = compare(chip(1, 1), chip(8, 0.75), {});
    EXPECT_THAT(comparison.rows,
                testing::AllOf(testing::SizeIs(3),
                               testing::Each(testing::Field(&ComparedRow::ratio,
                                                            testing::Optional(testing::DoubleNear(0.75, 1e-9))))));
    EXPECT_THAT(comparison.warnings, ElementsAre(has_code("different-layouts")));
    EXPECT_THAT(compare(chip(1, 1), chip(1, 0.75), {}).warnings, testing::IsEmpty());

    const Results flat = results_of(make_map(16, [](auto, auto) { return 40.0; }));
    const Comparison with_flat = compare(flat, chip(1, 1), {});
    ASSERT_EQ(std::ranges::count(with_flat.rows, Change::missing, &ComparedRow::change), 2) << "the tiers of one side";
    const auto matched =
        std::ranges::find_if(with_flat.rows, [](const ComparedRow& row) { return row.ratio.has_value(); });
    EXPECT_NEAR(matched->new_ns.value(), 20, 1e-9) << "the nearest distinct cores, and not the siblings";
    EXPECT_THAT(all_text(findings_of(with_flat)), testing::AllOf(HasSubstr("Only NEW has a tier inside one SMT pair"),
                                                                 HasSubstr("Only NEW has a tier across clusters")));
    EXPECT_THAT(
        all_text(findings_of(compare(chip(1, 1), flat, {}))),
        testing::AllOf(
            HasSubstr("Only BASE has a tier across clusters, at 80.0 ns"),
            HasSubstr(
                "In BASE, the nearest pair of cores takes 20.0 ns, the median pair 80.0 ns, and the farthest 80.0 ns"),
            HasSubstr("side-by-side")));
}

TEST(RealChips, AreComparedLikeWithLikeAndShowTheirSlowClusters) {
    const auto data = public_data();
    if (!data) {
        GTEST_SKIP() << "no public data beside the checkout";
    }
    const auto load = [&data](const std::string& name) {
        return load_results(platform::path_to_utf8(*data / "matrices" / (name + ".csv")));
    };
    const Comparison comparison = compare(load("ryzen-5950x"), load("ryzen-7950x"), {});
    EXPECT_THAT(all_text(findings_of(comparison)), testing::AllOf(HasSubstr("7.80 ns in BASE, and 5.33 ns in NEW"),
                                                                  HasSubstr("18.1 ns in BASE, and 15.7 ns in NEW"),
                                                                  HasSubstr("85.2 ns in BASE, and 72.7 ns in NEW")));
    EXPECT_THAT(comparison.warnings, Contains(has_code("different-layouts")));
    EXPECT_THAT(all_text(test::overview_of(load("core-i9-12900k")).findings),
                HasSubstr("CPUs 16-19 and 20-23 are slower inside"));
}

} // namespace
} // namespace threadlat
