// On made-up runs with drift, two humps and outliers, an interval is wrong no more often than it says.
#include "core/stats/drift.h"

#include <cmath>
#include <deque>
#include <gmock/gmock.h>
#include <random>

namespace threadlat {
namespace {

constexpr int trials = 400;
constexpr double risk = 0.05;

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

struct Estimate {
    double ratio;
    double margin;
};

/// Each end may miss one time in 20. With 400 trials, chance alone can add half as much again.
void expect_true_confidence(const std::function<Estimate()>& estimate) {
    int too_low = 0;
    int too_high = 0;
    for (int trial = 0; trial < trials; ++trial) {
        const auto [ratio, margin] = estimate();
        too_low += ratio * margin < 1 ? 1 : 0;
        too_high += ratio / margin > 1 ? 1 : 0;
    }
    EXPECT_LE(too_low, 1.5 * risk * trials);
    EXPECT_LE(too_high, 1.5 * risk * trials);
}

Estimate with_drift(const Sittings& base, const Sittings& next) {
    return {.ratio = geometric_mean(values_in(next)) / geometric_mean(values_in(base)),
            .margin = margin_with_drift(base, next, risk)};
}

/// One sitting can show these. A drift that outlasts it is the comparison's to allow for.
constexpr std::array passing_habits{Habits{}, Habits{.second_hump = 0.3}, Habits{.outliers = 0.02},
                                    Habits{.second_hump = 0.3, .outliers = 0.02}};

TEST(Confidence, OfOneSittingASideIsTrue) {
    for (const Habits& habits : passing_habits) {
        MadeUpMachine machine(habits);
        expect_true_confidence([&] {
            const Sittings base = machine.sittings(1, 100);
            return with_drift(base, machine.sittings(1, 100));
        });
    }
}

TEST(Confidence, IsTrueOfRunsThatWanderForLessThanABatch) {
    MadeUpMachine machine({.wander = 0.13});
    expect_true_confidence([&] {
        const Sittings base = machine.sittings(1, 800);
        return with_drift(base, machine.sittings(1, 800));
    });
}

TEST(Confidence, OfSeveralBootsIsTrueHoweverMuchTheyDiffer) {
    for (const double drift : {0.037, 0.2}) {
        MadeUpMachine machine({.of_a_sitting = drift});
        expect_true_confidence([&] {
            const Sittings base = machine.sittings(4, 20);
            return with_drift(base, machine.sittings(1, 20));
        });
    }
}

TEST(Confidence, OfPairsIsTrueAndTheirIntervalDoesNotGrowWithDrift) {
    for (const Habits& habits : {Habits{.of_a_sitting = 0.07}, Habits{.wander = 0.1}, Habits{.outliers = 0.02},
                                 Habits{.wander = 0.1, .second_hump = 0.3, .outliers = 0.02}}) {
        MadeUpMachine machine(habits);
        double margin = 0;
        expect_true_confidence([&] {
            const std::vector<double> runs = machine.sittings(1, 120).front();
            std::vector<double> ratios;
            for (std::size_t run = 0; run < runs.size(); run += 2) {
                ratios.push_back(run % 4 == 0 ? runs[run + 1] / runs[run] : runs[run] / runs[run + 1]);
            }
            margin = variance_of_mean(ratios).margin(risk);
            return Estimate{.ratio = geometric_mean(ratios), .margin = margin};
        });
        EXPECT_TRUE(habits.second_hump + habits.outliers > 0 || margin < 1.03) << margin;
    }
}

} // namespace
} // namespace threadlat
