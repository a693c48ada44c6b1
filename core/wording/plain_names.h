// Metrics and settings in words that need no list of ids.
#pragma once

#include "core/model/row_key.h"
#include "core/model/test_info.h"

namespace threadlat {

/// "time per operation"
std::string plain_metric(const Metric& metric);

/// "4 threads, under CPU load", or "nearest cores, after 100 µs idle".
std::string plain_setting(const RowKey& key);

/// One sweep's value, as it stands in that: "4 threads". Null stands for a default that the key leaves out.
std::string plain_value(const Sweep& sweep, const SweepValue* value);

/// "waking a sleeping thread: cost to the caller (nearest cores, after 100 µs idle)"
std::string plain_title(const TestInfo& test, const RowKey& key);

/// "under CPU load, at real-time priority"; empty for neither.
std::string plain_conditions(const RowKey& key);

/// Splits some rows' settings into what all have in common, and what tells them apart.
class SharedSetting {
public:
    explicit SharedSetting(const std::vector<RowKey>& keys);

    [[nodiscard]] std::string text() const;
    /// The test's plain name, and what is left of the row's setting.
    [[nodiscard]] std::string name_of(const TestInfo& test, const RowKey& key) const;

private:
    RowKey shared_;
};

} // namespace threadlat
