#include "core/questions/answer.h"

#include "core/wording/display.h"
#include "core/wording/doubts.h"

#include <set>

namespace threadlat {

Finding with_omissions(const Answer& answer, const Measurements& measurements) {
    Omissions omissions;
    std::set<const Run*> left_out;
    for (const RowKey& key : answer.evidence) {
        const Repeats& runs = measurements.find(key)->runs;
        omissions += runs.omissions();
        for (const LeftOut& one : runs.left_out) {
            left_out.insert(one.from.run);
        }
    }
    Finding finding = answer.finding;
    if (omissions.count != 0) {
        finding.add_detail(" Figures from {runs_left_out} of {runs} are left out: {left_out_for}.",
                           {{"runs_left_out", as::Count(left_out.size())},
                            {"runs", as::Count(measurements.runs.size(), "run")},
                            {"left_out_for", as::Name(omissions.reason().text(), plain_reason(omissions.reason()))}});
    }
    return finding;
}

Bar time_bar(std::string label, const Measurement& row, Figure figure) {
    const std::optional<double> ns = row.figures[figure];
    const bool is_doubtful = row.verdict.status != Status::ok;
    return {.label = std::move(label),
            .value = ns,
            .text = ns ? format_time(*ns) : "too few samples",
            .remark = with_dots({std::string(plain_status(row.verdict.status)), describe(row.runs.omissions())}),
            .is_doubtful = is_doubtful};
}

void add_doubt(Finding& finding, const Reason& reason) {
    if (!finding.data.contains("doubt")) {
        finding.add(" This is in doubt: {doubt}.", {{"doubt", as::Name(reason.text(), plain_reason(reason))}});
    }
}

void add_doubt(Finding& finding, std::initializer_list<const Measurement*> rows) {
    for (const Measurement* row : rows) {
        if (!row->verdict.is_evidence()) {
            add_doubt(finding, row->verdict.reason);
        }
    }
}

} // namespace threadlat
