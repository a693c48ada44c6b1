#include "core/files/flat_json.h"
#include "core/files/result_file.h"
#include "core/text/words.h"

#include <algorithm>
#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace threadlat {
namespace {

constexpr std::size_t longest_number = 32;

double rounded(double value) { return value < 1e9 ? std::round(value * 1000) / 1000 : std::round(value); }

/// Writes fields in a fixed order, `type` first, and leaves out those that say nothing.
class Fields {
public:
    /// The record is added to `lines`.
    Fields(std::string& lines, std::string_view type) : lines_(lines) { write(R"({"type":")", type, "\""); }

    template <typename Json> void json(std::string_view name, const Json& value) {
        if constexpr (std::is_convertible_v<Json, std::string_view>) {
            write(",\"", name, "\":", value);
        } else {
            std::array<char, longest_number> digits{};
            const char* end = fmt::format_to(digits.data(), FMT_COMPILE("{}"), value);
            json(name, std::string_view(digits.data(), end));
        }
    }
    void text(std::string_view name, std::string_view value) {
        if (value.empty()) {
            return;
        }
        if (is_plain_json_text(value)) {
            write(",\"", name, "\":\"", value, "\"");
        } else {
            json(name, json_string(value));
        }
    }
    void number(std::string_view name, double value) { json(name, rounded(value)); }
    template <typename Whole> void whole(std::string_view name, const std::optional<Whole>& value) {
        if (value) {
            json(name, *value);
        }
    }
    template <typename Number> void list(std::string_view name, std::vector<Number> values) {
        if constexpr (std::is_floating_point_v<Number>) {
            std::ranges::transform(values, values.begin(), rounded);
        }
        if (!values.empty()) {
            json(name, fmt::format("[{}]", fmt::join(values, ",")));
        }
    }
    void tree(std::string_view name, const nlohmann::json& value) {
        json(name, value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    }
    void remedy(const Remedy& remedy) {
        if (!remedy.option.empty()) {
            tree("remedy", Facts{{"option", remedy.option.text()}, {"value", remedy.value.text()}});
        }
    }

    void finish() {
        write("}\n");
        lines_.append(line_.data(), line_.size());
    }

private:
    template <typename... Texts> void write(const Texts&... texts) {
        const std::size_t start = line_.size();
        line_.resize(start + (std::string_view(texts).size() + ...));
        char* end = line_.data() + start;
        ((end = std::ranges::copy(std::string_view(texts), end).out), ...);
    }

    std::string& lines_;
    fmt::memory_buffer line_;
};

void encode(std::string& lines, const RunHeader& header, bool /*with_raw*/) {
    const Topology& topology = header.topology;
    nlohmann::json layout{{"model", topology.model},
                          {"vendor", topology.vendor},
                          {"cpus", topology.cpus},
                          {"kinds", topology.kinds},
                          {"kind_names", topology.kind_names}};
    if (!topology.l3_bytes.empty()) {
        layout["l3_bytes"] = topology.l3_bytes;
    }
    for (std::size_t level = 0; level < level_count; ++level) {
        layout[std::string(level_names[level])] = topology.levels[level];
    }
    auto tests = nlohmann::json::object();
    for (const auto& [id, test] : header.tests) {
        std::vector<std::string> traits;
        std::ranges::transform(test.traits, std::back_inserter(traits), &Trait::text);
        tests[id] = {{"primitive", test.primitive},
                     {"method", test.method},
                     {"name", test.name},
                     {"action", test.action},
                     {"traits", traits}};
    }
    Fields fields(lines, "run");
    fields.json("format", header.format);
    fields.text("label", header.label);
    fields.text("started", header.started);
    fields.tree("machine", header.machine);
    fields.tree("options", header.options);
    fields.list("cpus", header.cpus);
    if (const auto& turn = header.turn) {
        fields.tree("turn", {{"contest", turn->contest}, {"pair", turn->pair}, {"alike", turn->sides_are_alike}});
    }
    fields.tree("tests", tests);
    fields.tree("topology", layout);
    fields.finish();
}

void encode(std::string& lines, const Calibration& calibration, bool /*with_raw*/) {
    Fields fields(lines, "calibration");
    fields.text("clock", calibration.clock);
    fields.number("step_ns", calibration.step_ns);
    fields.number("read_ns", calibration.read_ns);
    fields.number("syscall_ns", calibration.syscall_ns);
    fields.finish();
}

void write_key(Fields& fields, const RowKey& key) {
    fields.text("test", key.test);
    fields.text("metric", key.metric.text());
    fields.whole("cpu_a", key.cpu_a);
    fields.whole("cpu_b", key.cpu_b);
    for (const Setting::Entry& entry : key.setting.entries()) {
        if (const auto* word = std::get_if<std::string>(&entry.value)) {
            fields.text(entry.column, *word);
        } else {
            fields.json(entry.column, std::get<std::int64_t>(entry.value));
        }
    }
}

void encode(std::string& lines, const Slice& slice, bool with_raw) {
    Fields fields(lines, "slice");
    write_key(fields, slice.key);
    if (slice.more) {
        fields.json("more", true);
    }
    fields.text("status", slice.verdict.status == Status::ok ? "" : name_of(slice.verdict.status));
    fields.text("reason", slice.verdict.reason.text());
    fields.text("note", slice.verdict.note);
    fields.remedy(slice.verdict.remedy);
    if (!slice.histogram.empty()) {
        fields.number("min_ns", slice.histogram.min());
        fields.number("max_ns", slice.histogram.max());
        fields.number("sum_ns", slice.histogram.sum());
        fields.text("buckets", slice.histogram.code());
    }
    for (const auto& [name, field] : tally_fields) {
        if (slice.tally.*field != 0 && rounded(slice.tally.*field) != 0) {
            fields.number(name, slice.tally.*field);
        }
    }
    for (const auto& [column, quotient] : slice.tally.own_figures) {
        fields.list(column, std::vector{quotient.part, quotient.whole});
    }
    fields.list("cpus", slice.cpus);
    fields.list("thread_ops", slice.thread_ops);
    if (!slice.idle_ns.empty()) {
        fields.tree("idle_ns", slice.idle_ns);
    }
    if (with_raw) {
        fields.list("raw", slice.raw);
    }
    fields.finish();
}

void encode(std::string& lines, const StallLog& log, bool /*with_raw*/) {
    const StallTotals& totals = log.totals;
    Fields fields(lines, "stalls");
    write_key(fields, log.key);
    fields.json("threshold_ns", totals.threshold.count());
    fields.json("from_ns", totals.from.count());
    fields.json("until_ns", totals.until.count());
    fields.json("watched_ns", totals.watched.count());
    std::map<std::string, double> counts;
    std::map<std::string, double> lost_ns;
    std::map<std::string, std::map<std::string, double>> lost_to;
    for (std::size_t cause = 0; cause < stall_cause_names.size(); ++cause) {
        counts.emplace(stall_cause_names[cause], totals.by_cause[cause].count);
        lost_ns.emplace(stall_cause_names[cause], totals.by_cause[cause].lost_ns);
        if (!totals.by_cause[cause].lost_to.empty()) {
            lost_to.emplace(stall_cause_names[cause], totals.by_cause[cause].lost_to);
        }
    }
    fields.tree("counts", counts);
    fields.tree("lost_ns", lost_ns);
    fields.tree("lost_to", lost_to);
    fields.tree("interrupts", totals.interrupts);
    std::vector<std::int64_t> times;
    std::vector<std::int64_t> lengths;
    std::string causes;
    std::vector<std::string> culprits;
    for (const Stall& stall : log.stalls) {
        times.push_back(stall.at.count());
        lengths.push_back(stall.length.count());
        causes += name_of(stall.cause).front();
        culprits.push_back(stall.culprit.text());
    }
    fields.list("at_ns", times);
    fields.list("length_ns", lengths);
    fields.text("causes", causes);
    if (!lost_to.empty()) {
        fields.tree("culprits", culprits);
    }
    fields.finish();
}

void encode(std::string& lines, const Notice& warning, bool /*with_raw*/) {
    Fields fields(lines, "warning");
    fields.text("code", warning.code.text());
    fields.text("text", warning.text);
    fields.remedy(warning.remedy);
    fields.finish();
}

void encode(std::string& lines, const RunEnd& end, bool /*with_raw*/) {
    Fields fields(lines, "end");
    fields.json("complete", end.complete);
    fields.text("busy_program", end.busy_program);
    fields.finish();
}

} // namespace

std::string encode_record(const Record& record, bool with_raw) {
    std::string line;
    std::visit([&](const auto& kind) { encode(line, kind, with_raw); }, record);
    return line;
}

void append_slice(std::string& lines, const Slice& slice, bool with_raw) { encode(lines, slice, with_raw); }

std::string json_string(std::string_view text) {
    if (is_plain_json_text(text)) {
        return std::string("\"").append(text).append("\"");
    }
    const bool needs_escapes = printable(text) != text; // JSON may be printed to a terminal.
    return nlohmann::json(text).dump(-1, ' ', needs_escapes, nlohmann::json::error_handler_t::replace);
}

} // namespace threadlat
