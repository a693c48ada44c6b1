#pragma once

#include "core/model/records.h"

#include <utility>

namespace threadlat {

/// The records of one run, on their way from its workers to the front end. Lines are only set aside as they come.
/// Reading them waits for the worker's rest, when it disturbs nothing.
class WorkerRecords {
public:
    void add_line(std::string_view line) { unconfirmed_.append(line).push_back('\n'); }

    /// The worker has sent a mark, so the lines before it are a whole set.
    void confirm() { confirmed_ += std::exchange(unconfirmed_, {}); }

    /// A worker that died may have torn its last set.
    void drop_unconfirmed() { unconfirmed_.clear(); }
    [[nodiscard]] std::size_t unread_bytes() const { return unconfirmed_.size() + confirmed_.size(); }

    /// Throws as refuse_output() does for a line that is no record.
    void read();

    /// One of the supervisor's own.
    void add(Record record) { records_.push_back(std::move(record)); }
    std::vector<Record> take() { return std::exchange(records_, {}); }

    /// The hashes of the jobs that have had their last slice, in rising order.
    [[nodiscard]] const std::vector<std::uint64_t>& finished_jobs();
    [[nodiscard]] bool tell_of_other_load() const { return was_disturbed_; }

private:
    void take_from_worker(Record&& record);

    std::string unconfirmed_;
    std::string confirmed_;
    std::vector<Record> records_;
    std::vector<std::uint64_t> finished_;
    bool was_disturbed_ = false;
    bool is_calibrated_ = false;
};

/// Throws std::runtime_error.
[[noreturn]] void refuse_output();

} // namespace threadlat
