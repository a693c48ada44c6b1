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

double lower_edge(std::uint64_t index) { return std::bit_cast<double>((index - 1 + first_bits) << dropped_bits); }

} // namespace

std::uint32_t Histogram::index_of(double ns) {
    if (ns < smallest) {
        return 0;
    }
    const std::uint64_t index = (std::bit_cast<std::uint64_t>(ns) >> dropped_bits) - first_bits + 1;
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(index, bucket_count - 1));
}

Histogram::Histogram(std::span<const double> samples) : count_(samples.size()) {
    if (samples.empty()) {
        return;
    }
    const auto [least, most] = std::ranges::minmax(samples);
    min_ = least;
    max_ = most;
    sum_ = std::accumulate(samples.begin(), samples.end(), 0.0);
    const std::uint32_t first = index_of(min_);
    std::vector<std::uint64_t> counts(index_of(max_) - first + 1);
    for (const double sample : samples) {
        ++counts[index_of(sample) - first];
    }
    for (std::size_t i = 0; i < counts.size(); ++i) {
        if (counts[i] != 0) {
            buckets_.push_back(make_bucket(first + i, counts[i]));
        }
    }
}

Histogram::Histogram(std::vector<Bucket> buckets, double min, double max, double sum)
    : buckets_(std::move(buckets)), min_(min), max_(max), sum_(sum) {
    for (const Bucket bucket : buckets_) {
        count_ += bucket.count;
    }
    const auto count = static_cast<double>(count_);
    const auto near = [](std::uint64_t bucket, double ns) { // A file holds the extremes rounded.
        return bucket >= index_of(ns - 0.001) && bucket <= index_of(ns + 0.001);
    };
    if (buckets_.empty() || count_ > most_samples || min < 0 || min > max || !near(buckets_.front().index, min) ||
        !near(buckets_.back().index, max) || sum < (min * 0.999 - 0.001) * count ||
        sum > (max * 1.001 + 0.001) * count) {
        throw std::runtime_error("the histogram does not agree with its minimum, maximum and sum");
    }
}

void Histogram::merge(const Histogram& other) {
    if (empty() || other.empty()) {
        *this = empty() ? other : *this;
        return;
    }
    if (count_ + other.count_ > most_samples) {
        throw std::runtime_error("a row has more samples than can be counted");
    }
    std::vector<Bucket> merged;
    merged.reserve(buckets_.size() + other.buckets_.size());
    auto mine = buckets_.begin();
    for (const Bucket theirs : other.buckets_) {
        for (; mine != buckets_.end() && mine->index < theirs.index; ++mine) {
            merged.push_back(*mine);
        }
        const std::uint64_t shared = mine != buckets_.end() && mine->index == theirs.index ? (mine++)->count : 0;
        merged.push_back(make_bucket(theirs.index, theirs.count + shared));
    }
    merged.insert(merged.end(), mine, buckets_.end());
    buckets_.assign(merged.begin(), merged.end());
    count_ += other.count_;
    min_ = std::min(min_, other.min_);
    max_ = std::max(max_, other.max_);
    sum_ += other.sum_;
}

double Histogram::value_of(Bucket bucket) const {
    const std::uint64_t index = bucket.index;
    return index == 0 ? min_ : std::clamp((lower_edge(index) + lower_edge(index + 1)) / 2, min_, max_);
}

double Histogram::at_rank(std::uint64_t rank) const {
    if (rank <= 1) {
        return min_;
    }
    std::uint64_t seen = 0;
    for (const Bucket bucket : buckets_) {
        seen += bucket.count;
        if (seen >= rank && rank < count_) {
            return value_of(bucket);
        }
    }
    return max_;
}

double Histogram::quantile(double share) const {
    return at_rank(static_cast<std::uint64_t>(std::ceil((share * static_cast<double>(count_)) - 1e-9)));
}

void HistogramSum::add(const Histogram& histogram) {
    for (const Histogram::Bucket bucket : histogram.buckets()) {
        counts_[bucket.index] += bucket.count;
    }
    if (!histogram.empty()) {
        min_ = std::min(min_, histogram.min());
        max_ = std::max(max_, histogram.max());
        sum_ += histogram.sum();
    }
}

Histogram HistogramSum::total() const {
    std::vector<Histogram::Bucket> buckets;
    for (std::size_t index = 0; index < counts_.size(); ++index) {
        if (counts_[index] != 0) {
            buckets.push_back(Histogram::make_bucket(index, counts_[index]));
        }
    }
    return buckets.empty() ? Histogram() : Histogram(std::move(buckets), min_, max_, sum_);
}

} // namespace threadlat
