// The rows of one key from several runs: which of them count, and what they come to together.
#pragma once

#include "core/model/results.h"

#include <map>
#include <optional>
#include <vector>

namespace threadlat {

struct RunRow {
    const Run* run = nullptr;
    const Row* row = nullptr;
    std::size_t place = 0; ///< As in DistinctRun.
    std::size_t sitting = 0;
};

struct LeftOut {
    enum class Why : std::uint8_t {
        disturbed, ///< By the worker's own evidence. Being slow is none.
        skipped,
        failed,
        apart, ///< It is sound, but measured something else than the others did.
    };

    RunRow from{};
    Why why = Why::disturbed;
    Reason reason{};
};

/// How many runs were left out of a figure.
struct Omissions {
    std::size_t count = 0;
    std::size_t of = 0; ///< All, with those that were used.
    std::map<Reason, std::size_t> by_reason{};

    /// One more run, which is among them if it has a reason.
    void add(const Reason& reason) {
        ++of;
        if (!reason.empty()) {
            ++count;
            ++by_reason[reason];
        }
    }

    [[nodiscard]] double share() const { return of == 0 ? 0 : static_cast<double>(count) / static_cast<double>(of); }

    Omissions& operator+=(const Omissions& more);

    /// The commonest. There must be one.
    [[nodiscard]] Reason reason() const;
};

struct Repeats {
    std::vector<RunRow> used{};
    std::vector<LeftOut> left_out{};

    /// Moves what does not count from `used` to `left_out`. Where every run was disturbed, they all stay.
    void leave_out_what_does_not_count();

    /// A failure in any run; else a doubt if most runs were disturbed; else the worst of those that are used.
    [[nodiscard]] Verdict verdict() const;

    /// None where no run is used, since the verdict then says why.
    [[nodiscard]] Omissions omissions() const;

    /// One row from those that are used: the distribution of all their samples, and the median of each other figure. A
    /// summary CSV has no samples, so there each percentile is the median of the runs'.
    [[nodiscard]] Row pooled() const;
};

/// The value that most items have, and of equals that of the last item. Items with no value have no vote.
template <typename Items, typename ValueOf> auto commonest(const Items& items, ValueOf value_of) {
    using Value = decltype(value_of(items.front()));
    std::map<Value, std::size_t> counts;
    Value winner;
    for (const auto& item : items) {
        if (const Value value = value_of(item); value && ++counts[value] >= counts[winner]) {
            winner = value;
        }
    }
    return winner;
}

} // namespace threadlat
