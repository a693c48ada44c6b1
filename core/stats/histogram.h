#pragma once

#include "core/stats/bucket_code.h"

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace threadlat {

/// A mergeable distribution of times in ns. Each doubling has 128 equal buckets, so a quantile is within 0.4% of the
/// sample that it stands for, and memory is bounded however many samples come. Count, minimum, maximum and mean are
/// exact.
class Histogram {
public:
    Histogram() = default;
    /// The samples must not be negative.
    explicit Histogram(std::span<const double> samples);
    /// For a reader. Throws std::runtime_error if the parts contradict each other.
    Histogram(std::string code, double min, double max, double sum);

    void merge(const Histogram& other);

    [[nodiscard]] std::uint64_t count() const { return count_; }
    [[nodiscard]] bool empty() const { return count_ == 0; }
    [[nodiscard]] double min() const { return min_; }
    [[nodiscard]] double max() const { return max_; }
    [[nodiscard]] double sum() const { return sum_; }
    [[nodiscard]] const std::string& code() const { return code_; }
    /// In rising order, none empty.
    [[nodiscard]] BucketReader buckets() const { return BucketReader(code_); }

    /// The value of the sample at this place in sorted order, counting from 1.
    [[nodiscard]] double at_rank(std::uint64_t rank) const;
    /// The same for several at once, in one pass. The ranks must not fall.
    void at_ranks(std::span<const std::uint64_t> ranks, std::span<double> values) const;

    /// That of the sample which quantile() gives.
    [[nodiscard]] std::uint64_t rank_of(double share) const;

    /// The least value that this share of the samples does not exceed.
    [[nodiscard]] double quantile(double share) const;
    /// Of the samples that exceed a limit: how many there are, and by how much they exceed it in all.
    struct Excess {
        double count = 0;
        double ns = 0;
    };
    [[nodiscard]] Excess excess_over(double limit_ns) const;

    /// What a bucket's samples are taken to be: its middle, kept between the minimum and the maximum.
    [[nodiscard]] double value_of(Bucket bucket) const;

    static std::uint32_t index_of(double ns);

private:
    std::string code_;
    std::uint64_t count_ = 0;
    double min_ = 0;
    double max_ = 0;
    double sum_ = 0;
};

/// Adds up very many histograms faster than merging them one by one.
class HistogramSum {
public:
    void add(const Histogram& histogram);
    void add(double sample, std::uint64_t times = 1);
    [[nodiscard]] Histogram total() const;

private:
    std::vector<std::uint64_t> counts_ = std::vector<std::uint64_t>(Bucket::indices);
    double min_ = std::numeric_limits<double>::max();
    double max_ = -1;
    double sum_ = 0;
};

} // namespace threadlat
