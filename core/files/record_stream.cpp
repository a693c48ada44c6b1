#include "core/files/old_records.h"
#include "core/files/result_file.h"
#include "core/text/words.h"

#include <fmt/format.h>
#include <future>

namespace threadlat {
namespace {

constexpr std::string_view run_start = R"({"type":"run")";

struct Line {
    std::size_t number = 0;
    std::string text;
    std::optional<Record> record{}; ///< Where it has been decoded already.
};

using Batch = std::vector<Line>;

/// Takes lines in order, and tells a torn last line from damage by what follows it.
class Sequence {
public:
    explicit Sequence(const std::function<void(Record)>& take) : take_(take) {}

    void add(Line& line) {
        if (trim(line.text).empty()) {
            return;
        }
        if (torn_ != 0 && !line.text.starts_with(run_start)) {
            throw error_at(torn_, NotJson().what());
        }
        excuse_torn_line();
        try {
            decode(line);
        } catch (const std::runtime_error& error) {
            throw error_at(line.number, error.what());
        }
    }

    void finish() {
        excuse_torn_line();
        if (!any_) {
            throw std::runtime_error("it holds no run");
        }
    }

private:
    void decode(Line& line) {
        try {
            hand_over(line.record ? std::move(line.record) : decode_record(line.text), line.text);
        } catch (const NotJson&) {
            if (!any_) {
                throw;
            }
            torn_ = line.number;
            // Where a torn file was joined to another, the next run starts in the middle of the torn line.
            if (const auto joined = line.text.find(run_start, 1); joined != std::string::npos) {
                excuse_torn_line();
                const std::string_view rest = std::string_view(line.text).substr(joined);
                hand_over(decode_record(rest), rest);
            }
        }
    }

    void hand_over(std::optional<Record> record, std::string_view text) {
        if (record) {
            old_records_.upgrade(*record, text);
            take_(std::move(*record));
            any_ = true;
        }
    }

    void excuse_torn_line() {
        if (const std::size_t number = std::exchange(torn_, 0); number != 0) {
            take_(Notice{.code = warnings::torn_line,
                         .text = fmt::format("Line {} was cut short, and is left out.", number)});
        }
    }

    const std::function<void(Record)>& take_;
    OldRecords old_records_;
    std::size_t torn_ = 0;
    bool any_ = false;
};

Batch next_batch(LineReader& lines, std::size_t least_bytes) {
    Batch batch;
    for (std::size_t bytes = 0; bytes < least_bytes;) {
        auto text = lines.next();
        if (!text) {
            break;
        }
        bytes += text->size() + 64;
        batch.push_back({.number = lines.number(), .text = std::move(*text)});
    }
    return batch;
}

/// Stops at the first bad line, which the sequence then meets and reports.
Batch decoded(Batch batch) {
    try {
        for (Line& line : batch) {
            line.record = trim(line.text).empty() ? std::nullopt : decode_record(line.text);
        }
    } catch (const std::runtime_error&) {
        return batch;
    }
    return batch;
}

} // namespace

void read_records(LineReader& lines, Pace pace, const std::function<void(Record)>& take) {
    constexpr std::size_t batch_bytes = 1U << 18U;
    const std::size_t batches_ahead = pace == Pace::ahead ? 3 : 0;
    lines.lift_size_limit();
    Sequence sequence(take);
    std::deque<std::future<Batch>> decoding;
    for (bool ended = false; !ended || !decoding.empty();) {
        Batch batch = ended ? Batch{} : next_batch(lines, pace == Pace::ahead ? batch_bytes : 1);
        ended = batch.empty();
        if (!ended) {
            // The first batch is all of most files, and needs no thread. Nor does one that cannot have any.
            const bool alone = pace == Pace::live || batch.front().number == 1;
            decoding.push_back(std::async(alone ? std::launch::deferred : std::launch::async | std::launch::deferred,
                                          decoded, std::move(batch)));
        }
        if (decoding.size() > (ended ? 0 : batches_ahead)) {
            for (Line& line : decoding.front().get()) {
                sequence.add(line);
            }
            decoding.pop_front();
        }
    }
    sequence.finish();
}

} // namespace threadlat
