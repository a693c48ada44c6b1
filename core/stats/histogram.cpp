#include "core/stats/histogram.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace threadlat {
namespace {

// A double's exponent and its top seven fraction bits are already a log-linear bucket number.
constexpr unsigned dropped_bits = 52 - 7;
constexpr double smallest = 1.0 / 64;
constexpr std::uint64_t first_bits = std::bit_cast<std::uint64_t>(smallest) >> dropped_bits;
constexpr std::uint64_t last_index = Bucket::indices - 1;

double lower_edge(std::uint64_t index) { return std::bit_cast<double>((index - 1 + first_bits) << dropped_bits); }

/// As if there were no first and no last bucket.
std::uint64_t unlimited_index_of(double ns) {
    return (std::bit_cast<std::uint64_t>(ns) >> dropped_bits) - first_bits + 1;
}

/// `counts` are those of the buckets from `first` on.
std::string code_of(std::span<const std::uint64_t> counts, std::uint64_t first) {
    BucketWriter writer;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        writer.add({.index = first + i, .count = counts[i]});
    }
    return writer.code();
}

} // namespace

std::uint32_t Histogram::index_of(double ns) {
    return ns < smallest ? 0 : static_cast<std::uint32_t>(std::min(unlimited_index_of(ns), last_index));
}

Histogram::Histogram(std::span<const double> samples) : count_(samples.size()) {
    if (samples.empty()) {
        return;
    }
    // In several lanes, since each addition or comparison would otherwise wait for the one before.
    constexpr std::size_t lanes = 4;
    std::array<double, lanes> least{};
    least.fill(samples.front());
    std::array<double, lanes> most = least;
    std::array<double, lanes> sums{};
    const auto take = [&](std::size_t lane, double sample) {
        least[lane] = std::min(sample, least[lane]);
        most[lane] = std::max(sample, most[lane]);
        sums[lane] += sample;
    };
    std::size_t next = 0;
    for (; next + lanes <= samples.size(); next += lanes) {
        take(0, samples[next]);
        take(1, samples[next + 1]);
        take(2, samples[next + 2]);
        take(3, samples[next + 3]);
    }
    for (const double sample : samples.subspan(next)) {
        take(0, sample);
    }
    min_ = std::ranges::min(least);
    max_ = std::ranges::max(most);
    sum_ = std::accumulate(sums.begin(), sums.end(), 0.0);

    const std::uint32_t first = index_of(min_);
    std::vector<std::uint64_t> counts(index_of(max_) - first + 1);
    // Nearly always no sample is in the first or the last bucket, and then none needs checking against the limits.
    const bool all_in_range = first != 0 && index_of(max_) != last_index;
    if (all_in_range) {
        std::ranges::for_each(samples, [&](double sample) { ++counts[unlimited_index_of(sample) - first]; });
    } else {
        std::ranges::for_each(samples, [&](double sample) { ++counts[index_of(sample) - first]; });
    }
    code_ = code_of(counts, first);
}

Histogram::Histogram(std::string code, double min, double max, double sum)
    : code_(std::move(code)), min_(min), max_(max), sum_(sum) {
    std::uint64_t first = Bucket::indices;
    std::uint64_t last = 0;
    for (BucketReader reader = buckets(); const auto bucket = reader.next();) {
        count_ += bucket->count;
        first = std::min(first, bucket->index);
        last = bucket->index;
    }
    const auto count = static_cast<double>(count_);
    const auto near = [](std::uint64_t bucket, double ns) { // A file holds the extremes rounded.
        return bucket >= index_of(ns - 0.001) && bucket <= index_of(ns + 0.001);
    };
    if (count_ == 0 || count_ > Bucket::most_samples || min < 0 || min > max || !near(first, min) || !near(last, max) ||
        sum < (min * 0.999 - 0.001) * count || sum > (max * 1.001 + 0.001) * count) {
        throw std::runtime_error("the histogram does not agree with its minimum, maximum and sum");
    }
}

void Histogram::merge(const Histogram& other) {
    if (empty() || other.empty()) {
        *this = empty() ? other : *this;
        return;
    }
    if (count_ + other.count_ > Bucket::most_samples) {
        throw std::runtime_error("a row has more samples than can be counted");
    }
    BucketWriter merged;
    BucketReader my_buckets = buckets();
    BucketReader their_buckets = other.buckets();
    auto mine = my_buckets.next();
    auto theirs = their_buckets.next();
    while (mine || theirs) {
        Bucket sum{.index = std::min(mine ? mine->index : Bucket::indices, theirs ? theirs->index : Bucket::indices)};
        if (mine && mine->index == sum.index) {
            sum.count += mine->count;
            mine = my_buckets.next();
        }
        if (theirs && theirs->index == sum.index) {
            sum.count += theirs->count;
            theirs = their_buckets.next();
        }
        merged.add(sum);
    }
    code_ = merged.code();
    count_ += other.count_;
    min_ = std::min(min_, other.min_);
    max_ = std::max(max_, other.max_);
    sum_ += other.sum_;
}

Histogram::Excess Histogram::excess_over(double limit_ns) const {
    Excess excess;
    for (BucketReader reader = buckets(); const auto bucket = reader.next();) {
        if (const double ns = value_of(*bucket); ns > limit_ns) {
            excess.count += static_cast<double>(bucket->count);
            excess.ns += static_cast<double>(bucket->count) * (ns - limit_ns);
        }
    }
    return excess;
}

double Histogram::value_of(Bucket bucket) const {
    const std::uint64_t index = bucket.index;
    return index == 0 ? min_ : std::clamp((lower_edge(index) + lower_edge(index + 1)) / 2, min_, max_);
}

void Histogram::at_ranks(std::span<const std::uint64_t> ranks, std::span<double> values) const {
    BucketReader reader = buckets();
    Bucket bucket;
    std::uint64_t seen = 0;
    for (std::size_t i = 0; i < ranks.size(); ++i) {
        if (ranks[i] <= 1 || ranks[i] >= count_) {
            values[i] = ranks[i] <= 1 ? min_ : max_;
            continue;
        }
        for (; seen < ranks[i]; seen += bucket.count) {
            bucket = reader.next().value();
        }
        values[i] = value_of(bucket);
    }
}

double Histogram::at_rank(std::uint64_t rank) const {
    double value = 0;
    at_ranks({&rank, 1}, {&value, 1});
    return value;
}

std::uint64_t Histogram::rank_of(double share) const {
    return static_cast<std::uint64_t>(std::max(0.0, std::ceil((share * static_cast<double>(count_)) - 1e-9)));
}

double Histogram::quantile(double share) const { return at_rank(rank_of(share)); }

void HistogramSum::add(const Histogram& histogram) {
    for (BucketReader buckets = histogram.buckets(); const auto bucket = buckets.next();) {
        counts_[bucket->index] += bucket->count;
    }
    if (!histogram.empty()) {
        min_ = std::min(min_, histogram.min());
        max_ = std::max(max_, histogram.max());
        sum_ += histogram.sum();
    }
}

void HistogramSum::add(double sample, std::uint64_t times) {
    if (times != 0) {
        counts_[Histogram::index_of(sample)] += times;
        min_ = std::min(min_, sample);
        max_ = std::max(max_, sample);
        sum_ += sample * static_cast<double>(times);
    }
}

Histogram HistogramSum::total() const {
    return max_ < 0 ? Histogram() : Histogram(code_of(counts_, 0), min_, max_, sum_);
}

} // namespace threadlat
