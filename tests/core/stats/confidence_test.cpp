// On made-up runs with drift, two humps and outliers, an interval is wrong no more often than it says.
#include "core/analysis/compare/host_states.h"
#include "core/stats/drift.h"

#include <cmath>
#include <deque>
#include <gmock/gmock.h>
#include <random>

namespace threadlat {
namespace {

constexpr int trials = 400;
constexpr double risk = 0.05;
constexpr double floor_of_drift = 0.015;

/// How the logarithms of a machine's runs vary.
struct Habits {
    double noise = 0.05;
    double of_a_sitting = 0; ///< An offset that lasts through a sitting.
    double wander = 0;       ///< An offset that moves on from run to run, and is new after about 15.
    double second_hump = 0;  ///< The share of runs that take three times as long.
    double outliers = 0;     ///< The share that take 20 times.
};

class MadeUpMachine {
public:
    explicit MadeUpMachine(Habits habits) : habits_(habits) {}

    void reboot() {
        offset_ = habits_.of_a_sitting * normal_(random_);
        wander_ = habits_.wander * normal_(random_);
    }

    double run() {
        constexpr double memory = 0.93;
        wander_ = (memory * wander_) + (std::sqrt(1 - (memory * memory)) * habits_.wander * normal_(random_));
        const double hump = std::bernoulli_distribution(habits_.second_hump)(random_) ? 3 : 1;
        const double outlier = std::bernoulli_distribution(habits_.outliers)(random_) ? 20 : 1;
        return hump * outlier * std::exp(offset_ + wander_ + (habits_.noise * normal_(random_)));
    }

    Sittings sittings(std::size_t count, std::size_t runs) {
        Sittings all(count, std::vector<double>(runs));
        for (std::vector<double>& sitting : all) {
            reboot();
            std::ranges::generate(sitting, [this] { return run(); });
        }
        return all;
    }

private:
    Habits habits_;
    std::mt19937_64 random_{1};
    std::normal_distribution<double> normal_;
    double offset_ = 0;
    double wander_ = 0;
};

/// Each end may miss one time in 20. With 400 trials, chance alone can add half as much again.
void expect_true_confidence(const std::function<RatioEstimate()>& estimate) {
    int too_low = 0;
    int too_high = 0;
    for (int trial = 0; trial < trials; ++trial) {
        const Interval interval = estimate().interval(risk, risk).value();
        too_low += interval.high < 1 ? 1 : 0;
        too_high += interval.low > 1 ? 1 : 0;
    }
    EXPECT_LE(too_low, 1.5 * risk * trials);
    EXPECT_LE(too_high, 1.5 * risk * trials);
}

constexpr std::array all_habits{Habits{.of_a_sitting = floor_of_drift}, Habits{.wander = 0.1},
                                Habits{.second_hump = 0.3}, Habits{.outliers = 0.02},
                                Habits{.wander = 0.1, .second_hump = 0.3, .outliers = 0.02}};

TEST(Confidence, OfOneSittingASideIsTrue) {
    for (const Habits& habits : all_habits) {
        MadeUpMachine machine(habits);
        expect_true_confidence(
            [&] { return ratio_with_drift(machine.sittings(1, 100), machine.sittings(1, 100), floor_of_drift); });
    }
}

TEST(Confidence, OfSeveralBootsIsTrueHoweverMuchTheyDiffer) {
    MadeUpMachine machine({.of_a_sitting = 0.2});
    expect_true_confidence(
        [&] { return ratio_with_drift(machine.sittings(4, 20), machine.sittings(1, 20), floor_of_drift); });
}

TEST(Confidence, OfPairsIsTrueAndTheirIntervalDoesNotGrowWithDrift) {
    for (const Habits& habits : all_habits) {
        MadeUpMachine machine(habits);
        double reach = 0;
        expect_true_confidence([&] {
            const std::vector<double> runs = machine.sittings(1, 120).front();
            std::array<std::vector<double>, 2> sides;
            for (std::size_t run = 0; run < runs.size(); ++run) {
                sides.at((run + 1) / 2 % 2).push_back(runs[run]);
            }
            const RatioEstimate estimate = RatioEstimate::of_pairs(sides[0], sides[1]);
            reach = estimate.interval(risk, risk).value().high / (estimate.next() / estimate.base());
            return estimate;
        });
        EXPECT_TRUE(habits.second_hump + habits.outliers > 0 || reach < 1.03) << reach;
    }
}

/// What a run takes in one of a host's states, and what the probes read then.
struct HostState {
    double ns;
    double cache_line_ns = 80;
    double smt_probe = 1.4;
    double cache_probe = 6;
};

constexpr HostState same_core{.ns = 50, .cache_line_ns = 34, .smt_probe = 2.3};
constexpr HostState nearby{.ns = 100};
constexpr HostState far_apart{.ns = 300, .cache_line_ns = 310};
constexpr HostState beside_a_guest{.ns = 180, .smt_probe = 2.3};

struct GuestRuns {
    GuestRuns(std::initializer_list<std::pair<int, HostState>> counts = {}, double factor = 1) {
        for (const auto& [count, state] : counts) {
            for (int run = 0; run < count; ++run) {
                add(state, factor);
            }
        }
    }

    void add(const HostState& state, double factor) {
        Figures& own = figures.emplace_back();
        own.set(Figure::cache_line, state.cache_line_ns);
        own.set(Figure::smt_probe_a, state.smt_probe);
        own.set(Figure::cache_probe_a, state.cache_probe);
        runs.push_back({.ns = state.ns * factor, .figures = &own});
    }

    [[nodiscard]] std::vector<double> values() const {
        std::vector<double> all;
        std::ranges::transform(runs, std::back_inserter(all), &RunValue::ns);
        return all;
    }

    std::deque<Figures> figures;
    std::vector<RunValue> runs;
};

double ratio_of(const GuestRuns& base, const GuestRuns& next) {
    return std::exp(LogSample(next.values()).mean - LogSample(base.values()).mean);
}

TEST(HostStates, AreEvenedOutAndLeaveAChangeAsItIs) {
    for (const double factor : {1.0, 1.2}) {
        for (const HostState& other : {same_core, far_apart, beside_a_guest}) {
            GuestRuns base({{18, nearby}, {2, other}});
            GuestRuns next({{6, nearby}, {14, other}}, factor);
            EXPECT_THAT(even_out_host(base.runs, next.runs).lasting, testing::IsEmpty());
            EXPECT_NEAR(ratio_of(base, next), factor, 1e-9);
        }
    }
}

TEST(HostStates, AreFittedTogetherSinceOneCoreIsBothNearAndShared) {
    for (const double factor : {1.0, 1.2}) {
        GuestRuns base({{20, nearby}, {5, same_core}, {70, beside_a_guest}, {5, far_apart}});
        GuestRuns next({{50, nearby}, {30, same_core}, {5, beside_a_guest}, {15, far_apart}}, factor);
        even_out_host(base.runs, next.runs);
        EXPECT_NEAR(ratio_of(base, next), factor, 1e-9);
    }
}

TEST(HostStates, AreFoundWhereTheSiblingIsSeldomIdleForAWholeRun) {
    constexpr HostState mostly_alone{.ns = 100, .smt_probe = 1.75};
    GuestRuns base({{10, mostly_alone}, {90, beside_a_guest}});
    GuestRuns next({{60, mostly_alone}, {40, beside_a_guest}}, 1.3);
    even_out_host(base.runs, next.runs);
    EXPECT_NEAR(ratio_of(base, next), 1.3, 1e-9);
}

TEST(HostStates, ThatLastThroughASideAreAChange) {
    for (const auto& [slow, probe] :
         {std::pair(far_apart, Figure::cache_line), std::pair(beside_a_guest, Figure::smt_probe_a)}) {
        const auto is_found = testing::ElementsAre(testing::Field(&HostChange::probe, probe));
        GuestRuns fast({{20, nearby}});
        GuestRuns slowed({{1, nearby}, {19, slow}});
        EXPECT_THAT(even_out_host(fast.runs, slowed.runs).lasting, is_found);
        EXPECT_THAT(even_out_host(slowed.runs, fast.runs).lasting, is_found) << "which could hide a regression";
        EXPECT_EQ(slowed.runs.back().ns, slow.ns);

        GuestRuns seldom_slow({{20, nearby}, {4, slow}});
        EXPECT_THAT(even_out_host(seldom_slow.runs, slowed.runs).lasting, is_found);
    }
}

TEST(HostStates, LeaveInDoubtARegressionThatOnlyOneOfThemShows) {
    GuestRuns base({{50, nearby}, {50, beside_a_guest}});
    GuestRuns next({{6, {.ns = 140}}, {94, beside_a_guest}});
    const Variance error = even_out_host(base.runs, next.runs).error;
    const double at_the_mix_of_base = std::sqrt(1.4);
    EXPECT_GT(RatioEstimate(base.values(), next.values()).widened_by(error).interval(risk, risk).value().high,
              at_the_mix_of_base);
}

TEST(HostStates, ExplainNothingOfRunsThatWereNotProbed) {
    for (const int unprobed : {15, 70}) {
        GuestRuns base({{70, nearby}, {30, beside_a_guest}});
        GuestRuns next({{100 - unprobed, nearby}, {unprobed, {.ns = 100, .smt_probe = 0}}}, 1.3);
        const double as_measured = ratio_of(base, next);
        even_out_host(base.runs, next.runs);
        EXPECT_NEAR(ratio_of(base, next), unprobed == 15 ? 1.3 : as_measured, 1e-9);
    }
}

TEST(HostStates, DoNotExcuseACacheLineThatIsAThirdSlower) {
    std::mt19937_64 random(1);
    std::lognormal_distribution noise(0.0, 0.1);
    GuestRuns base;
    GuestRuns next;
    for (int run = 0; run < 100; ++run) {
        const double before = 80 * noise(random);
        const double after = 80 * noise(random) * 4 / 3;
        base.add({.ns = before, .cache_line_ns = before}, 1);
        next.add({.ns = after, .cache_line_ns = after}, 1);
    }
    const double as_measured = ratio_of(base, next);
    even_out_host(base.runs, next.runs);
    EXPECT_EQ(ratio_of(base, next), as_measured);
}

/// A sitting whose sibling is busy by degrees, about a level of its own. The row follows it by this power.
GuestRuns beside_a_changing_guest(std::mt19937_64& random, double power, double factor = 1) {
    std::lognormal_distribution by_a_tenth(0.0, 0.1);
    std::lognormal_distribution by_a_twentieth(0.0, 0.05);
    const double level = by_a_tenth(random);
    GuestRuns side;
    for (int run = 0; run < 100; ++run) {
        const double reading = level * by_a_twentieth(random);
        side.add({.ns = 100 * std::pow(reading, power), .smt_probe = reading}, factor * by_a_twentieth(random));
    }
    return side;
}

RatioEstimate estimate_of(GuestRuns base, GuestRuns next) {
    const Variance error = even_out_host(base.runs, next.runs).error;
    return ratio_with_drift({base.values()}, {next.values()}, floor_of_drift).widened_by(error);
}

TEST(Confidence, IsTrueBesideASiblingThatIsBusyByDegrees) {
    for (const double power : {0.5, 1.0}) {
        std::mt19937_64 random(1);
        expect_true_confidence([&] {
            GuestRuns base = beside_a_changing_guest(random, power);
            return estimate_of(std::move(base), beside_a_changing_guest(random, power));
        });
    }
}

TEST(HostStates, CastLittleDoubtOnARowThatDoesNotFollowTheSibling) {
    std::mt19937_64 random(1);
    for (int trial = 0; trial < 20; ++trial) {
        GuestRuns base = beside_a_changing_guest(random, 0);
        const RatioEstimate estimate = estimate_of(std::move(base), beside_a_changing_guest(random, 0, 1.2));
        EXPECT_GT(estimate.interval(risk, risk).value().low, 1.1);
    }
}

/// A sitting beside guests that take more or less of the caches, about a level of its own. The row follows that by a
/// square root. The probe sees it only roughly, and would read `probe_factor` times as much with no guest at all.
GuestRuns beside_hungry_guests(std::mt19937_64& random, double factor = 1, double probe_factor = 1) {
    std::lognormal_distribution by_a_third(0.0, 0.3);
    std::lognormal_distribution by_a_half(0.0, 0.5);
    std::lognormal_distribution by_a_fifth(0.0, 0.2);
    const double level = by_a_third(random);
    GuestRuns side;
    for (int run = 0; run < 100; ++run) {
        const double hunger = level * by_a_half(random);
        side.add({.ns = 100 * std::sqrt(hunger), .cache_probe = 20 * hunger * probe_factor * by_a_fifth(random)},
                 factor);
    }
    return side;
}

TEST(Confidence, IsTrueBesideGuestsThatTakeTheCaches) {
    std::mt19937_64 random(1);
    expect_true_confidence([&] {
        GuestRuns base = beside_hungry_guests(random);
        return estimate_of(std::move(base), beside_hungry_guests(random));
    });
}

TEST(HostStates, TellAChangeFromGuestsThatTakeTheCaches) {
    std::mt19937_64 random(1);
    int passes = 0;
    int regressions = 0;
    for (int trial = 0; trial < 100; ++trial) {
        for (const double factor : {1.0, 1.5}) {
            GuestRuns base = beside_hungry_guests(random);
            const Interval interval =
                estimate_of(std::move(base), beside_hungry_guests(random, factor)).interval(risk, risk).value();
            passes += factor == 1 && interval.high < 1.25 ? 1 : 0;
            regressions += factor > 1 && interval.low > 1.25 ? 1 : 0;
        }
    }
    EXPECT_GE(passes, 80);
    EXPECT_GE(regressions, 80);
}

TEST(HostStates, ExcuseNothingByCachesThatWereColderThroughAWholeSide) {
    std::mt19937_64 random(1);
    GuestRuns base = beside_hungry_guests(random);
    GuestRuns next = beside_hungry_guests(random, 1.5, 30);
    const double as_measured = ratio_of(base, next);
    even_out_host(base.runs, next.runs);
    EXPECT_EQ(ratio_of(base, next), as_measured);
}

/// The row is a cache line's time, on cores that the host picked for the whole sitting.
GuestRuns on_near_cores(std::mt19937_64& random, double factor = 1) {
    std::lognormal_distribution by_the_cores(0.0, 0.035);
    std::lognormal_distribution noise(0.0, 0.03);
    const double level = 80 * factor * by_the_cores(random);
    GuestRuns side;
    for (int run = 0; run < 100; ++run) {
        const double ns = level * noise(random);
        side.add({.ns = ns, .cache_line_ns = ns}, 1);
    }
    return side;
}

TEST(Confidence, IsTrueWhereAHostPicksOtherNearCoresAndAThirdIsStillASureChange) {
    std::mt19937_64 random(1);
    const auto estimate_at = [&random](double factor) {
        GuestRuns base = on_near_cores(random);
        return estimate_of(std::move(base), on_near_cores(random, factor));
    };
    expect_true_confidence([&] { return estimate_at(1); });
    for (int trial = 0; trial < 20; ++trial) {
        EXPECT_GT(estimate_at(4.0 / 3).interval(risk, risk).value().low, 1);
    }
}

/// What a change multiplies a row by.
struct Factors {
    double alone = 1;
    double beside = 1;
};

/// A sitting that has a guest beside it in half of its runs. What that costs differs from run to run, and from one
/// stretch of runs to the next.
GuestRuns beside_restless_guests(std::mt19937_64& random, Factors factors = {}) {
    constexpr int runs_in_a_stretch = 8;
    std::lognormal_distribution a_little(0.0, 0.03);
    std::lognormal_distribution much(0.0, 0.2);
    GuestRuns side;
    for (int stretch = 0; stretch < 16; ++stretch) {
        const double of_this_guest = much(random);
        for (int run = 0; run < runs_in_a_stretch; ++run) {
            if (stretch % 2 == 0) {
                side.add(nearby, factors.alone * a_little(random));
            } else {
                side.add(beside_a_guest, factors.beside * of_this_guest * much(random));
            }
        }
    }
    return side;
}

RatioEstimate estimate_beside_restless_guests(std::mt19937_64& random, Factors factors = {}) {
    GuestRuns base = beside_restless_guests(random);
    return estimate_of(std::move(base), beside_restless_guests(random, factors));
}

TEST(HostStates, LeaveTheMeanOfBaseAsItWasMeasured) {
    std::mt19937_64 random(1);
    GuestRuns base = beside_restless_guests(random);
    const double measured = std::exp(LogSample(base.values()).mean);
    EXPECT_NEAR(estimate_of(std::move(base), beside_restless_guests(random)).base(), measured, 1e-9);
}

TEST(Confidence, IsTrueBesideRestlessGuests) {
    std::mt19937_64 random(1);
    expect_true_confidence([&] { return estimate_beside_restless_guests(random); });
}

TEST(Confidence, IsTrueOfTheMeanOfAllRunsWhereTheStatesChangeDifferently) {
    for (const double alone : {0.8, 0.9, 0.95, 1.05, 1.1, 1.25}) {
        const Factors that_leave_the_mean{.alone = alone, .beside = 1 / alone};
        std::mt19937_64 random(1);
        expect_true_confidence([&] { return estimate_beside_restless_guests(random, that_leave_the_mean); });
    }
}

TEST(HostStates, DoNotHideAQuarterOfTheRunsBeingThreeTimesSlower) {
    // Runs 0 and 8 each begin a stretch: alone, and beside a guest.
    for (const std::size_t first_slow : {0U, 8U}) {
        std::mt19937_64 random(1);
        GuestRuns base = beside_restless_guests(random);
        GuestRuns next = beside_restless_guests(random);
        for (std::size_t run = first_slow; run < next.runs.size(); run += 16) {
            std::ranges::for_each(std::span(next.runs).subspan(run, 4), [](RunValue& one) { one.ns *= 3; });
        }
        EXPECT_GT(estimate_of(std::move(base), std::move(next)).interval(risk, risk).value().high, std::pow(3, 0.25));
    }
}

TEST(Confidence, IsTrueWhereABusyHostAlsoSlowsTheRunsThatSeemAlone) {
    std::mt19937_64 random(1);
    std::lognormal_distribution noise(0.0, 0.03);
    const auto sitting = [&] {
        const double busy_share = std::uniform_real_distribution(0.1, 0.9)(random);
        const double unseen = std::pow(beside_a_guest.ns / nearby.ns, busy_share / 3);
        GuestRuns side;
        for (int run = 0; run < 100; ++run) {
            side.add(std::bernoulli_distribution(busy_share)(random) ? beside_a_guest : nearby, unseen * noise(random));
        }
        return side;
    };
    expect_true_confidence([&] {
        GuestRuns base = sitting();
        return estimate_of(std::move(base), sitting());
    });
}

TEST(Confidence, IsTrueAfterTheHostIsEvenedOut) {
    struct Case {
        int runs;
        double slow_in_base;
        double slow_in_new;
    };
    for (const Case one : {Case{16, 0.4, 0.4}, Case{100, 0.2, 0.7}, Case{100, 0.01, 0.85}}) {
        std::mt19937_64 random(1);
        std::lognormal_distribution noise(0.0, 0.3);
        const auto fill = [&](GuestRuns& side, double slow_share) {
            for (int run = 0; run < one.runs; ++run) {
                side.add(std::bernoulli_distribution(slow_share)(random) ? beside_a_guest : nearby, noise(random));
            }
        };
        expect_true_confidence([&] {
            GuestRuns base;
            GuestRuns next;
            fill(base, one.slow_in_base);
            fill(next, one.slow_in_new);
            const HostAdjustment adjustment = even_out_host(base.runs, next.runs);
            return RatioEstimate(base.values(), next.values()).widened_by(adjustment.error);
        });
    }
}

} // namespace
} // namespace threadlat
