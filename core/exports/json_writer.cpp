#include "core/exports/json_writer.h"

#include "core/exports/comparison_csv.h"
#include "core/files/csv_writer.h"
#include "core/files/result_file.h"
#include "core/questions/comparison_findings.h"
#include "core/text/quantities.h"
#include "core/wording/sentence.h"

#include <nlohmann/json.hpp>

namespace threadlat {
namespace {

using Json = nlohmann::json;

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json notices_json(const std::vector<Notice>& notices) {
    Json list = Json::array();
    for (const Notice& notice : notices) {
        list.push_back({{"code", notice.code.text()}, {"text", with_flag(notice)}});
    }
    return list;
}

Json time_json(std::optional<double> ns) { return ns ? Json(std::round(*ns * 1000) / 1000) : Json(); }

Json json_of(const as::Time& time) { return time_json(time.ns); }
Json json_of(const as::ChosenTime& time) { return time.span.count(); }
Json json_of(const as::Share& share) { return share.value; }
Json json_of(const as::ChosenShare& share) { return share.value; }
Json json_of(const as::Ratio& ratio) { return ratio.value; }
Json json_of(const as::Rate& rate) { return rate.per_second; }
Json json_of(const as::Flag& flag) { return flag.is_set; }
Json json_of(const as::Count& count) { return count.value; }
Json json_of(const as::Cpus& cpus) { return cpus.list; }
Json json_of(const as::Groups& groups) { return groups.all; }
Json json_of(const as::Name& name) { return name.id; }

template <typename List> Json json_of(const List& list) {
    Json items = Json::array();
    for (const auto& item : list.all) {
        items.push_back(json_of(item));
    }
    return items;
}

Json findings_json(const std::vector<Finding>& findings) {
    Json list = Json::array();
    for (const Finding& finding : findings) {
        Json data = Json::object();
        for (const auto& [name, datum] : finding.data) {
            data[name] = std::visit([](const auto& figure) { return json_of(figure); }, datum);
        }
        list.push_back({{"code", finding.code.text()}, {"text", with_flag(finding)}, {"data", data}});
        if (!finding.decision.empty()) {
            list.back()["decision"] = decision_of(finding);
        }
    }
    return list;
}

Json headlines_json(const std::vector<Headline>& headlines) {
    Json list = Json::array();
    for (const Headline& headline : headlines) {
        if (!headline.ns) {
            continue;
        }
        list.push_back({{"id", headline.id}, {"title", headline.title}, {"value_ns", time_json(headline.ns)}});
        if (headline.verdict.status == Status::suspect) {
            list.back()["suspect"] = headline.verdict.reason.text();
        }
        if (headline.left_out.count != 0) {
            list.back()["runs_left_out"] = headline.left_out.count;
        }
    }
    return list;
}

Json groups_json(const std::vector<CoreGroup>& groups) {
    Json list = Json::array();
    for (const CoreGroup& group : groups) {
        Json& one = list.emplace_back(Json{{"name", group.name},
                                           {"cpus", group.cpus},
                                           {"taskset", format_cpus(group.cpus)},
                                           {"windows", windows_affinity(group.cpus)}});
        if (!group.kind.empty()) {
            one["kind"] = group.kind;
        }
        if (group.l3_bytes) {
            one["l3_bytes"] = *group.l3_bytes;
        }
        if (group.inside_ns) {
            one["inside_ns"] = time_json(group.inside_ns);
        }
    }
    return list;
}

/// An object with one more key, a list of rows. A big map has half a million, so they are written as they are made.
class RowsObject {
public:
    RowsObject(const Json& rest, std::string_view key, const Sink& out) : out_(out) {
        std::string opening = text_of(rest);
        opening.back() = ',';
        out(opening + json_string(key) + ":[");
    }
    void add(const Cells& cells) {
        line_ = std::exchange(first_, false) ? "\n{" : ",\n{";
        for (const Cell& cell : cells) {
            line_.append("\"").append(cell.column).append("\":");
            if (cell.text.empty()) {
                line_ += "null,";
            } else {
                line_.append(cell.is_number ? cell.text : json_string(cell.text)).append(",");
            }
        }
        line_.back() = '}';
        out_(line_);
    }
    void close() const { out_("\n]}\n"); }

private:
    const Sink& out_;
    std::string line_;
    bool first_ = true;
};

} // namespace

std::string topology_json(const Topology& topology) {
    return text_of({{"model", topology.model},
                    {"cpus", topology.cpus},
                    {"cores", topology.groups(Level::core)},
                    {"l2_groups", topology.groups(Level::l2)},
                    {"l3_groups", topology.groups(Level::l3)},
                    {"dies", topology.groups(Level::die)},
                    {"numa_nodes", topology.groups(Level::numa)},
                    {"packages", topology.groups(Level::package)},
                    {"kinds", topology.kinds},
                    {"kind_names", topology.kind_names},
                    {"groups", groups_json(groups_of(topology))}}) +
           "\n";
}

void write_results_json(const Results& results, const Overview& overview, const Sink& out) {
    const Report report = report_of(overview);
    Json rest{{"decision", decision_of(report.finding)},      {"reason", reason_of(report.finding)},
              {"machine", overview.lead().machine()},         {"headlines", headlines_json(overview.headlines)},
              {"findings", findings_json(overview.findings)}, {"warnings", notices_json(overview.warnings)}};
    if (overview.map() != nullptr) {
        rest["cpus"] = overview.map()->latencies.cpus();
        rest["groups"] = groups_json(overview.groups);
        rest["tiers"] = Json::array();
        for (const Tier& tier : overview.map()->tiers) {
            rest["tiers"].push_back(
                {{"name", tier.name}, {"median_ns", time_json(tier.median_ns)}, {"groups", tier.groups}});
        }
    }
    RowsObject object(rest, "results", out);
    SummaryColumns(results).each_row([&object](const Cells& cells) { object.add(cells); });
    object.close();
}

void write_comparison_json(const Comparison& comparison, const Report& report, const Sink& out) {
    Json changes = Json::array();
    for (const FactChange& change : comparison.changes) {
        changes.push_back({{"key", change.key}, {"base", change.base}, {"new", change.next}});
    }
    RowsObject object({{"verdict", name_of(comparison.gate)},
                       {"decision", decision_of(report.finding)},
                       {"reason", reason_of(report.finding)},
                       {"side_by_side", comparison.is_side_by_side},
                       {"changes", changes},
                       {"findings", findings_json(findings_of(comparison))},
                       {"warnings", notices_json(comparison.warnings)}},
                      "rows", out);
    const OwnSweeps own = own_sweeps_of(comparison);
    for (const ComparedRow& row : comparison.rows) {
        object.add(comparison_cells(row, own));
    }
    object.close();
}

std::string advice_json(const Advice& advice, const std::string& reason) {
    return text_of({{"cpus", advice.cpus},
                    {"worst_pair_ns", time_json(advice.worst_pair_ns)},
                    {"reason", reason},
                    {"pin_each_thread", advice.has_isolated_cpus},
                    {"taskset", format_cpus(advice.cpus)},
                    {"windows", windows_affinity(advice.cpus)}}) +
           "\n";
}

} // namespace threadlat
