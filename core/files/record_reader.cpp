#include "core/files/flat_json.h"
#include "core/files/json_field.h"
#include "core/files/result_file.h"
#include "core/text/quantities.h"
#include "core/text/words.h"

#include <algorithm>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace threadlat {
namespace {

using Json = nlohmann::json;
using Field = JsonField;

void check_groups(CpuGroups& groups, const CpuList& cpus) {
    CpuList all;
    for (CpuList& group : groups) {
        std::ranges::sort(group);
        all.insert(all.end(), group.begin(), group.end());
    }
    std::ranges::sort(all);
    if (!std::ranges::includes(cpus, all) || std::ranges::count(groups, CpuList{}) != 0) {
        throw std::runtime_error("the topology's groups overlap, are empty, or hold CPUs that it does not list");
    }
}

Topology read_topology(const Field& object) {
    Topology topology;
    object.each([&topology](const Field& field) {
        const std::string_view name = field.name();
        if (name == "model" || name == "vendor") {
            (name == "model" ? topology.model : topology.vendor) = field.word();
        } else if (name == "cpus") {
            topology.cpus = field.cpus();
            field.require(std::ranges::adjacent_find(topology.cpus, std::greater_equal{}) == topology.cpus.end(),
                          "rising");
        } else if (name == "kinds") {
            topology.kinds = field.list(&Field::cpus);
        } else if (name == "kind_names") {
            topology.kind_names = field.list(&Field::word);
        } else if (name == "l3_bytes") {
            constexpr double most_bytes = 1e15;
            for (const double bytes : field.list(&Field::number)) {
                topology.l3_bytes.push_back(static_cast<std::uint64_t>(std::min(bytes, most_bytes)));
            }
        }
        for (std::size_t level = 0; level < level_count; ++level) {
            if (name == level_names[level]) {
                topology.levels[level] = field.list(&Field::cpus);
            }
        }
    });
    for (CpuGroups& groups : topology.levels) {
        check_groups(groups, topology.cpus);
    }
    check_groups(topology.kinds, topology.cpus);
    topology.kind_names.resize(topology.kinds.size());
    topology.l3_bytes.resize(topology.l3_bytes.empty() ? 0 : topology.groups(Level::l3).size());
    return topology;
}

TestInfo read_test(const Field& object) {
    TestInfo test{.id = printable(object.name())};
    object.each([&test](const Field& field) {
        const std::string_view name = field.name();
        if (name == "primitive") {
            test.primitive = field.word();
        } else if (name == "method") {
            test.method = static_cast<int>(field.whole());
        } else if (name == "name" || name == "action") {
            (name == "name" ? test.name : test.action) = field.word();
        } else if (name == "traits") {
            for (const std::string& trait : field.list(&Field::word)) {
                test.traits.emplace_back(trait);
            }
        }
    });
    return test;
}

Turn read_turn(const Field& object) {
    Turn turn;
    object.each([&turn](const Field& field) {
        if (field.name() == "contest") {
            turn.contest = field.word();
        } else if (field.name() == "pair") {
            turn.pair = field.whole();
        } else if (field.name() == "alike") {
            turn.sides_are_alike = field.flag();
        }
    });
    return turn;
}

RunHeader read_header(const Json& json) {
    // First, since nothing else can be relied on in a format that this version has never seen.
    if (!json.contains("format")) {
        throw std::runtime_error("the run has no `format` number");
    }
    const Field format("format", json["format"]);
    format.require(format.whole() > 0, "1 or more");
    if (format.whole() > newest_result_format) {
        throw std::runtime_error(fmt::format(
            "it is in format {}, from a newer threadlat; this one reads up to format {}. Upgrade to open it",
            format.whole(), newest_result_format));
    }
    RunHeader header{.format = static_cast<int>(format.whole())};
    Field("run", json).each([&header](const Field& field) {
        const std::string_view name = field.name();
        if (name == "label") {
            header.label = field.text();
        } else if (name == "started") {
            header.started = field.word();
        } else if (name == "machine" || name == "options") {
            (name == "machine" ? header.machine : header.options) = field.facts();
        } else if (name == "cpus") {
            header.cpus = field.cpus();
        } else if (name == "topology") {
            header.topology = read_topology(field);
        } else if (name == "turn") {
            header.turn = read_turn(field);
        } else if (name == "tests") {
            field.each([&header](const Field& test) { header.tests[std::string(test.name())] = read_test(test); });
        }
    });
    return header;
}

Calibration read_calibration(const Field& object) {
    Calibration calibration;
    object.each([&calibration](const Field& field) {
        if (field.name() == "clock") {
            calibration.clock = field.word();
        }
        for (const auto& [name, value] :
             {std::pair("step_ns", &calibration.step_ns), std::pair("read_ns", &calibration.read_ns),
              std::pair("syscall_ns", &calibration.syscall_ns)}) {
            if (field.name() == name) {
                *value = field.number();
            }
        }
    });
    return calibration;
}

bool read_key_part(RowKey& key, const Field& field) {
    const std::string_view name = field.name();
    if (name == "test") {
        key.test = field.word();
    } else if (name == "metric") {
        key.metric = Metric(field.word());
    } else if (name == "cpu_a") {
        key.cpu_a = field.cpu();
    } else if (name == "cpu_b") {
        key.cpu_b = field.cpu();
    } else if (const auto sweep = sweep_in_column(name)) {
        const bool is_word = sweep->unit == Sweep::Unit::word || (!is_stock(*sweep) && field.is_text());
        key.setting.set(*sweep, is_word ? SweepValue(field.word()) : SweepValue(std::int64_t{field.whole()}));
    } else {
        return false;
    }
    return true;
}

Remedy read_remedy(const Field& object) {
    Facts facts = object.facts();
    return by_option(facts["option"], facts["value"]);
}

bool read_verdict_part(Verdict& verdict, const Field& field) {
    const std::string_view name = field.name();
    if (name == "status") {
        const auto status = status_named(field.text());
        field.require(status.has_value(), "ok, suspect, skipped or failed");
        verdict.status = status.value_or(Status::failed);
    } else if (name == "reason") {
        verdict.reason = Reason(field.word());
    } else if (name == "note") {
        verdict.note = field.word();
    } else if (name == "remedy") {
        verdict.remedy = read_remedy(field);
    } else {
        return false;
    }
    return true;
}

std::map<std::string, double> read_amounts(const Field& object) {
    std::map<std::string, double> amounts;
    object.each([&amounts](const Field& entry) { amounts[printable(entry.name())] = entry.number(); });
    return amounts;
}

/// `each` calls its argument with each of the record's fields.
template <typename Each> Slice read_slice(Each each) {
    Slice slice;
    std::optional<std::string> buckets;
    double min = -1;
    double max = -1;
    double sum = -1;
    each([&](const Field& field) {
        const std::string_view name = field.name();
        if (name == "type") {
            return;
        }
        if (name == "buckets") {
            buckets = field.text();
        } else if (name == "min_ns") {
            min = field.number();
        } else if (name == "max_ns") {
            max = field.number();
        } else if (name == "sum_ns") {
            sum = field.number();
        } else if (read_key_part(slice.key, field) || read_verdict_part(slice.verdict, field)) {
            return;
        } else if (name == "more") {
            slice.more = field.flag();
        } else if (name == "cpus") {
            slice.cpus = field.cpus();
        } else if (name == "idle_ns") {
            slice.idle_ns = read_amounts(field);
        } else if (is_own_figure(name)) {
            const std::vector<double> sums = field.list(&Field::number);
            field.require(sums.size() == 2, "a part and a whole");
            slice.tally.add(name, {.part = sums[0], .whole = sums[1]});
        } else if (name == "thread_ops" || name == "raw") {
            (name == "raw" ? slice.raw : slice.thread_ops) = field.list(&Field::number);
        } else if (const auto tally = std::ranges::find(tally_fields, name, &decltype(tally_fields)::value_type::first);
                   tally != tally_fields.end()) {
            slice.tally.*tally->second = field.number();
        }
    });
    if (slice.key.test.empty() || slice.key.metric.empty() || slice.key.threads() == 0U) {
        throw std::runtime_error("a slice needs a `test` and a `metric`, and cannot have no threads");
    }
    if (buckets || max >= 0) {
        slice.histogram = Histogram(std::move(buckets).value_or(""), min, max, sum);
    }
    return slice;
}

Slice read_flat_slice(const std::vector<FlatField>& fields) {
    // Used for each field in turn, which saves allocating.
    Json text = "";
    Json number = 0.0;
    return read_slice([&](const auto& visit) {
        for (const FlatField& field : fields) {
            if (field.text) {
                text.get_ref<std::string&>() = *field.text;
                visit(Field(field.name, text));
            } else {
                number.get_ref<double&>() = field.number;
                visit(Field(field.name, number));
            }
        }
    });
}

/// `is_it` takes a cause's name. One that this version lacks is unknown.
template <typename Matches> StallCause find_cause(Matches is_it) {
    const auto place = std::ranges::find_if(stall_cause_names, is_it) - stall_cause_names.begin();
    return place < std::ssize(stall_cause_names) ? static_cast<StallCause>(place) : StallCause::unknown;
}

bool read_stall_total(StallTotals& totals, const Field& field) {
    using Time = std::pair<std::string_view, Nanoseconds StallTotals::*>;
    constexpr std::array<Time, 4> times{{{"threshold_ns", &StallTotals::threshold},
                                         {"from_ns", &StallTotals::from},
                                         {"until_ns", &StallTotals::until},
                                         {"watched_ns", &StallTotals::watched}}};
    const std::string_view name = field.name();
    if (std::ranges::count(times, name, &Time::first) != 0) {
        totals.*std::ranges::find(times, name, &Time::first)->second = field.time();
    } else if (name == "counts" || name == "lost_ns" || name == "lost_to") {
        field.each([&](const Field& entry) {
            const StallCause cause = find_cause([&entry](std::string_view known) { return known == entry.name(); });
            StallTotals::OfCause& total = totals.by_cause[static_cast<std::size_t>(cause)];
            if (name == "lost_to") {
                total.lost_to = read_amounts(entry);
            } else {
                (name == "counts" ? total.count : total.lost_ns) += entry.number();
            }
        });
    } else if (name == "interrupts") {
        totals.interrupts = read_amounts(field);
    } else {
        return false;
    }
    return true;
}

StallLog read_stalls(const Field& object) {
    StallLog log;
    std::vector<Nanoseconds> times;
    std::vector<Nanoseconds> lengths;
    std::string initials;
    std::vector<std::string> culprits;
    object.each([&](const Field& field) {
        if (read_key_part(log.key, field) || read_stall_total(log.totals, field)) {
            return;
        }
        if (field.name() == "at_ns") {
            times = field.list(&Field::time);
        } else if (field.name() == "length_ns") {
            lengths = field.list(&Field::time);
        } else if (field.name() == "causes") {
            initials = field.text();
        } else if (field.name() == "culprits") {
            culprits = field.list(&Field::word);
        }
    });
    if (culprits.empty()) {
        culprits.resize(times.size());
    }
    if (!log.key.cpu_a || lengths.size() != times.size() || initials.size() != times.size() ||
        culprits.size() != times.size()) {
        throw std::runtime_error(
            "stalls need a `cpu_a`, and as many of `length_ns`, `causes` and `culprits` as of `at_ns`");
    }
    for (std::size_t i = 0; i < times.size(); ++i) {
        const StallCause cause = find_cause([&](std::string_view known) { return known.front() == initials[i]; });
        log.stalls.push_back({.at = times[i],
                              .length = lengths[i],
                              .cpu = log.key.cpu_a.value(),
                              .cause = cause,
                              .culprit = Word(culprits[i])});
    }
    return log;
}

Record read_warning(const Field& object) {
    Facts facts = object.facts();
    Notice warning{.code = NoticeCode(facts["code"]), .text = facts["text"]};
    object.each([&warning](const Field& field) {
        if (field.name() == "remedy") {
            warning.remedy = read_remedy(field);
        }
    });
    return warning;
}

} // namespace

std::optional<Record> decode_record(std::string_view line) {
    if (const auto fields = line.starts_with(R"({"type":"slice",)") ? split_flat_json(line) : std::nullopt) {
        return read_flat_slice(*fields);
    }
    constexpr int most_brackets = 200'000; // Each costs the parser some fifty times its byte.
    if (std::ranges::count_if(line, [](char letter) { return letter == '[' || letter == '{'; }) > most_brackets) {
        throw std::runtime_error(
            fmt::format("its JSON has more lists and objects than the limit of {}", most_brackets));
    }
    const Json json = Json::parse(line, nullptr, false);
    if (!json.is_object()) {
        throw NotJson();
    }
    const Field object("record", json);
    if (!json.contains("type")) {
        if (json.contains("format")) {
            read_header(json); // Complains of a newer format.
        }
        throw std::runtime_error("the record has no `type`, so this is not a threadlat result file");
    }
    const std::string& type = Field("type", json["type"]).text();
    if (type == "slice") {
        return read_slice([&object](const auto& visit) { object.each(visit); });
    }
    if (type == "run") {
        return read_header(json);
    }
    if (type == "calibration") {
        return read_calibration(object);
    }
    if (type == "stalls") {
        return read_stalls(object);
    }
    if (type == "end") {
        return RunEnd{.complete = json.contains("complete") && Field("complete", json["complete"]).flag(),
                      .busy_program =
                          json.contains("busy_program") ? Field("busy_program", json["busy_program"]).word() : ""};
    }
    return type == "warning" ? std::optional(read_warning(object)) : std::nullopt;
}

} // namespace threadlat
