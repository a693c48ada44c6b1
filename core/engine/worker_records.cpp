#include "core/engine/worker_records.h"

#include "core/files/result_file.h"
#include "core/text/words.h"

#include <algorithm>

namespace threadlat {

void refuse_output() {
    throw std::runtime_error("something besides the worker writes to its standard output, which must stay free");
}

void WorkerRecords::read() {
    std::vector<std::string_view> lines = split(confirmed_, '\n');
    lines.pop_back(); // The text ends in a newline, so its last piece is empty.
    records_.reserve(records_.size() + lines.size());
    for (const std::string_view line : lines) {
        std::optional<Record> record = decode_record(line);
        if (!record) {
            refuse_output();
        }
        take_from_worker(std::move(*record));
    }
    confirmed_.clear();
}

void WorkerRecords::take_from_worker(Record&& record) {
    if (const auto* slice = std::get_if<Slice>(&record)) {
        was_disturbed_ = was_disturbed_ || slice->verdict.reason == reasons::shared_cpu;
        if (!slice->more) {
            finished_.push_back(hash_of_job(slice->key));
        }
    } else if (const auto* warning = std::get_if<Notice>(&record)) {
        was_disturbed_ = was_disturbed_ || warning->code == warnings::other_load;
    } else if (auto* described = std::get_if<RunHeader>(&record)) {
        // The first worker's header comes before the first rest, while ours is still waiting to be delivered.
        if (auto* waiting = records_.empty() ? nullptr : std::get_if<RunHeader>(records_.data())) {
            waiting->machine = std::move(described->machine);
            waiting->tests = std::move(described->tests);
        }
        return;
    }
    // Rows are judged by one calibration, whichever worker measured them.
    if (!std::holds_alternative<Calibration>(record) || !std::exchange(is_calibrated_, true)) {
        records_.push_back(std::move(record));
    }
}

const std::vector<std::uint64_t>& WorkerRecords::finished_jobs() {
    std::ranges::sort(finished_);
    return finished_;
}

} // namespace threadlat
