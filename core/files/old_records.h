#pragma once

#include "core/model/records.h"

namespace threadlat {

/// Brings the records of version 0.1 up to date as they are read, so that nothing past the reader knows of them.
class OldRecords {
public:
    /// `line` is what the record was decoded from. Records must come in their order.
    void upgrade(Record& record, std::string_view line);

private:
    /// What the worst-served spinning thread got of its CPU.
    struct SpinTime {
        double cpu_ns = 0;
        double wall_ns = 0;
    };

    void add_baselines(Slice& slice) const;
    void judge_spinning(Slice& slice, std::string_view line);

    bool may_be_old_ = false;
    double syscall_ns_ = 0;
    std::map<RowKey, SpinTime> spin_times_;
};

} // namespace threadlat
