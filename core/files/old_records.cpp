#include "core/files/old_records.h"

#include "core/files/json_field.h"

#include <fmt/format.h>

namespace threadlat {

void OldRecords::upgrade(Record& record, std::string_view line) {
    if (const auto* header = std::get_if<RunHeader>(&record)) {
        may_be_old_ = header->format == 1;
        spin_times_.clear();
    } else if (const auto* calibration = std::get_if<Calibration>(&record)) {
        syscall_ns_ = calibration->syscall_ns;
    } else if (auto* slice = std::get_if<Slice>(&record); slice != nullptr && may_be_old_) {
        add_baselines(*slice);
        judge_spinning(*slice, line);
    }
}

/// Version 0.1 timed neither a system call beside the trial, nor the operation without its hold.
void OldRecords::add_baselines(Slice& slice) const {
    Tally& tally = slice.tally;
    if (tally.syscall_ns == 0) {
        tally.syscall_ns = syscall_ns_ * tally.solo_ops;
    }
    if (tally.bare_ns == 0 && slice.key.setting.duration(sweeps::hold) == Nanoseconds{}) {
        tally.bare_ns = tally.solo_ns;
    }
}

/// Version 0.1 recorded a spinning thread's share of its CPU, and left the verdict on the whole row to the reader.
void OldRecords::judge_spinning(Slice& slice, std::string_view line) {
    constexpr double least_share = 0.75;
    if (line.find("spin_wall_ns") != std::string_view::npos) {
        SpinTime& total = spin_times_[slice.key];
        const auto json = nlohmann::json::parse(line);
        JsonField("record", json).each([&total](const JsonField& field) {
            total.cpu_ns += field.name() == "spin_cpu_ns" ? field.number() : 0;
            total.wall_ns += field.name() == "spin_wall_ns" ? field.number() : 0;
        });
    }
    const auto ended = slice.more ? decltype(spin_times_)::node_type() : spin_times_.extract(slice.key);
    if (ended && ended.mapped().cpu_ns < least_share * ended.mapped().wall_ns) {
        const double percent = 100 * ended.mapped().cpu_ns / ended.mapped().wall_ns;
        slice.verdict.worsen(
            {.status = Status::suspect,
             .reason = reasons::shared_cpu,
             .note = fmt::format(
                 "A spinning thread got only {:.0f}% of its CPU. Close other programs, or choose idle CPUs.", percent),
             .remedy = by_option(options::cpus)});
    }
}

} // namespace threadlat
