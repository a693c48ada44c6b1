#include "core/stats/intervals.h"
#include "core/stats/two_sample.h"
#include "tests/support/synthetic.h"

#include <gmock/gmock.h>

namespace threadlat {
namespace {

TEST(Histogram, QuantilesOfKnownDistributionsAreWithinOnePercent) {
    const std::vector<std::function<double(double)>> inverse_cdfs{
        [](double p) { return 20 + (60 * p); },                        // uniform
        [](double p) { return -5000 * std::log(1 - p); },              // exponential
        [](double p) { return 0.3 / std::pow(1 - p, 1.5); },           // Pareto
        [](double p) { return p < 0.7 ? 100 + p : 4e9 + (1e9 * p); }}; // two modes
    for (const auto& inverse : inverse_cdfs) {
        std::vector<double> samples(200'000);
        for (std::size_t i = 0; i < samples.size(); ++i) {
            samples[i] = inverse((static_cast<double>(i) + 0.5) / static_cast<double>(samples.size()));
        }
        const Histogram histogram(samples);
        for (const double share : {0.1, 0.5, 0.9, 0.99, 0.999}) {
            EXPECT_NEAR(histogram.quantile(share) / inverse(share), 1, 0.01);
        }
    }
}

TEST(Histogram, MergingPartsEqualsRecordingTheWhole) {
    test::Random random(1);
    std::lognormal_distribution times(5.0, 3.0);
    for (int round = 0; round < 100; ++round) {
        std::vector<double> all(1 + (random() % 300));
        std::ranges::generate(all, [&] { return times(random); });
        const std::size_t cut = random() % (all.size() + 1);
        Histogram merged{std::span(all).first(cut)};
        merged.merge(Histogram(std::span(all).subspan(cut)));
        std::ranges::sort(all);
        ASSERT_EQ(merged.count(), all.size());
        ASSERT_EQ(merged.min(), all.front());
        ASSERT_EQ(merged.max(), all.back());
        ASSERT_NEAR(merged.sum() / std::reduce(all.begin(), all.end()), 1, 1e-9);
        for (std::size_t rank = 1; rank <= all.size(); ++rank) {
            ASSERT_NEAR(merged.at_rank(rank), all[rank - 1], std::max(0.004 * all[rank - 1], 1.0 / 64));
        }
    }
}

TEST(Histogram, SamplesPastItsRangeGoIntoItsFirstAndLastBuckets) {
    const auto buckets_of = [](const std::vector<double>& samples) {
        const Histogram histogram(samples);
        std::vector<Bucket> buckets;
        for (BucketReader reader = histogram.buckets(); const auto bucket = reader.next();) {
            buckets.push_back(*bucket);
        }
        return buckets;
    };
    const Bucket usual{.index = Histogram::index_of(60), .count = 1};
    EXPECT_EQ(buckets_of({60}), std::vector{usual});
    EXPECT_EQ(buckets_of({0, 60, 0.001}), (std::vector<Bucket>{{.index = 0, .count = 2}, usual}));
    EXPECT_EQ(buckets_of({1e15, 60, 1e18}), (std::vector<Bucket>{usual, {.index = Bucket::indices - 1, .count = 2}}));
}

TEST(Intervals, APercentileNeedsEnoughSamples) {
    for (const auto& [share, needed] :
         {std::pair(0.5, 6U), std::pair(0.99, 368U), std::pair(0.999, 3688U), std::pair(0.1, 36U)}) {
        EXPECT_TRUE(supports_quantile(needed, share));
        EXPECT_FALSE(supports_quantile(needed - 1, share));
    }
}

TEST(Intervals, TheMediansHoldsItNineteenTimesInTwenty) {
    test::Random random(2);
    std::lognormal_distribution times(std::log(1000.0), 2.0);
    for (const std::size_t count : {6U, 40U, 400U}) {
        int held = 0;
        for (int round = 0; round < 1000; ++round) {
            std::vector<double> samples(count);
            std::ranges::generate(samples, [&] { return times(random); });
            const Interval interval = median_interval(Histogram(samples)).value();
            held += interval.low <= 1000 && interval.high >= 1000 ? 1 : 0;
        }
        EXPECT_THAT(held, testing::AllOf(testing::Ge(930), testing::Le(990))) << count;
    }
    EXPECT_FALSE(median_interval(Histogram(std::vector<double>(5, 1.0))));
}

TEST(Intervals, AShareLiesInsideItsOwnFourTimesInFive) {
    test::Random random(4);
    int held = 0;
    for (int round = 0; round < 2000; ++round) {
        const double share = std::uniform_real_distribution(0.0, 1.0)(random);
        const int looks = 5 + (round % 100);
        const double seen = std::binomial_distribution(looks, share)(random) / static_cast<double>(looks);
        const Interval interval = share_interval(seen, looks);
        ASSERT_TRUE(interval.low > -1e-9 && interval.high < 1 + 1e-9);
        held += interval.low <= share && share <= interval.high ? 1 : 0;
    }
    EXPECT_NEAR(held, 1600, 70);
}

TEST(StudentT, MatchesThePublishedTable) {
    EXPECT_NEAR(student_t_above(0.025, 1), 12.706, 0.01);
    EXPECT_NEAR(student_t_above(0.025, 10), 2.228, 0.002);
    EXPECT_NEAR(student_t_above(0.0005, 5), 6.869, 0.01);
    EXPECT_NEAR(student_t_above(0.025, 1000), 1.962, 0.002);
}

TEST(MeanInterval, HoldsTheTrueGeometricMeanNineteenTimesInTwenty) {
    test::Random random(3);
    std::lognormal_distribution noise(0.0, 0.1);
    int held = 0;
    for (int round = 0; round < 300; ++round) {
        std::vector<double> values(5);
        std::ranges::generate(values, [&] { return 13 * noise(random); });
        const Interval interval = mean_interval(values).value();
        held += interval.low <= 13 && interval.high >= 13 ? 1 : 0;
    }
    EXPECT_THAT(held, testing::AllOf(testing::Ge(273), testing::Lt(297)));
    EXPECT_FALSE(mean_interval(std::array{1.0}));
}

TEST(Welch, MatchesAnExampleThatWasWorkedByHand) {
    const auto with_logarithms = [](std::vector<double> values) {
        std::ranges::transform(values, values.begin(), [](double logarithm) { return std::exp(logarithm); });
        return variance_of_mean(values);
    };
    const Variance sum = with_logarithms({1, 2, 3}) + with_logarithms({2, 4, 6, 8});
    EXPECT_NEAR(sum.value, (1.0 / 3) + (20.0 / 3 / 4), 1e-9);
    EXPECT_NEAR(sum.degrees_of_freedom, 4 / ((1.0 / 9 / 2) + (25.0 / 9 / 3)), 1e-9);
}

} // namespace
} // namespace threadlat
