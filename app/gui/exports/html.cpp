#include "app/gui/exports/html.h"

#include "app/gui/exports/picture_files.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "app/gui/views/views.h"
#include "core/analysis/compare/changes.h"
#include "core/analysis/compare/comparison.h"
#include "core/model/finding_codes.h"
#include "core/questions/comparison_findings.h"
#include "core/questions/wording/display.h"
#include "core/questions/wording/plain_names.h"
#include "core/questions/wording/sentence.h"
#include "core/text/quantities.h"
#include "core/text/words.h"

#include <fmt/format.h>

namespace threadlat::gui {
namespace {

QString with_flag_for_report(const std::string& sentence, const Remedy& remedy) {
    return qt(with_flag(sentence, remedy));
}

/// Escapes the text.
QString element(const char* tag, const QString& text, const char* attributes = "") {
    return QStringLiteral("<%1%2>%3</%1>")
        .arg(QLatin1String(tag), QLatin1String(attributes), qt(printable(text.toStdString())).toHtmlEscaped());
}

QString list(const QString& title, const std::vector<Notice>& notices, Wording word) {
    QString items;
    for (const Notice& notice : notices) {
        items += element("li", word(notice.text, notice.remedy));
    }
    return notices.empty() ? QString()
                           : element("h3", title) + QStringLiteral("<ul>") + items + QStringLiteral("</ul>\n");
}

std::vector<Notice> in_words(const std::vector<Finding>& findings) {
    std::vector<Notice> notices;
    std::ranges::transform(findings, std::back_inserter(notices), as_notice);
    return notices;
}

/// The first row is the header.
QString table(const QList<QStringList>& rows) {
    QString html = QStringLiteral("<table cellspacing=\"0\" cellpadding=\"3\">");
    for (const QStringList& row : rows) {
        html += QStringLiteral("<tr>");
        for (const QString& cell : row) {
            html += &row == rows.data() ? element("th", cell, " align=\"left\"") : element("td", cell);
        }
        html += QStringLiteral("</tr>\n");
    }
    return rows.size() > 1 ? html + QStringLiteral("</table>\n") : QString();
}

QString comparison_html(const Shown& two, Wording word) {
    constexpr std::size_t most_rows = 15;
    const Document& base = *two[0];
    const Document& next = *two[1];
    const SideNames sides{.base = base.name().toStdString(), .next = next.name().toStdString(), .knows_ids = false};
    const Comparison comparison = comparison_of(two);
    std::vector<Notice> found = in_words(findings_of(comparison, sides));
    QList<QStringList> changes{{QString(), base.name(), next.name()}};
    for (const FactChange& change : comparison.changes) {
        changes.append({qt(change.key), qt(change.base), qt(change.next)});
    }
    std::erase_if(found, [](const Notice& finding) { return finding.code == findings::steady_tests; });
    std::ranges::copy_if(comparison.warnings, std::back_inserter(found),
                         [](const Notice& warning) { return warning.code == warnings::different_layouts; });

    QList<QStringList> rows{{qt("average of the runs"), base.name(), next.name(), qt("ratio"), qt("verdict")}};
    const std::vector<const ComparedRow*> notable = most_notable_first(comparison);
    for (const ComparedRow* row : std::span(notable).first(std::min(most_rows, notable.size()))) {
        rows.append({qt(short_title(*row, sides)), qt(format_value(*row, row->base_ns)),
                     qt(format_value(*row, row->new_ns)), row->ratio ? QString::number(*row->ratio, 'g', 3) : QString(),
                     qt(describe_change(*row, sides))});
    }
    const bool recorded = !base.machine().empty() && !next.machine().empty();
    const QString unchanged = element("p", recorded ? qt("Nothing that is recorded.")
                                                    : qt("Not known: an imported file does not record it."));
    return list(qt("From %1 to %2").arg(base.name(), next.name()), found, word) +
           element("h3", qt("What changed in the environment")) + (changes.size() > 1 ? table(changes) : unchanged) +
           (rows.size() > 1 ? element("h3", qt("Largest differences")) : QString()) + table(rows);
}

QString rows_html(const Document& document, const TakesTest& takes_test) {
    constexpr std::array figures{Figure::samples, Figure::mean,   Figure::p50,   Figure::p99,      Figure::p999,
                                 Figure::max,     Figure::parked, Figure::level, Figure::ops_per_s};
    QList<QStringList> rows{{qt("test"), qt("metric"), qt("setting")}};
    for (const Figure figure : figures) {
        rows[0] << qt(title_of(figure));
    }
    rows[0] << qt("status");
    for (const Measurement& row : document.overview().rows) {
        if (takes_test(row.key.test)) {
            rows.append({qt(row.key.test), qt(metric_label(row)), qt(describe_setting(row.key))});
            for (const Figure figure : figures) {
                rows.back() << qt(display(row.figures, figure));
            }
            rows.back() << qt(display_status(row));
        }
    }
    QList<QStringList> tiers{{qt("test"), qt("inside one"), qt("median"), qt("CPUs")}};
    for (const std::string& test : document.map_tests()) {
        for (const Tier& tier : takes_test(test) ? document.map(test).tiers : std::vector<Tier>{}) {
            QStringList groups;
            for (const CpuList& group : tier.groups) {
                groups << qt(format_cpus(group));
            }
            tiers.append(
                {qt(test), qt(tier.name), qt(format_time(tier.median_ns)), groups.join(QStringLiteral(" | "))});
        }
    }
    return element("h3", document.name()) + table(tiers) + table(rows) +
           (rows.size() > 1 ? element("p", qt(averaged_note)) : QString());
}

QString headlines_html(const Shown& shown) {
    QList<QStringList> rows{{qt("median of")}};
    for (const auto& document : shown) {
        rows[0] << document->name();
    }
    for (std::size_t place = 0; place < shown.front()->overview().headlines.size(); ++place) {
        QStringList row{qt(shown.front()->overview().headlines[place].title)};
        for (const auto& document : shown) {
            const Headline& headline = document->overview().headlines[place];
            row << qt(fmt::format("{} {}", headline.ns ? format_time(*headline.ns) : "",
                                  display(headline.verdict, headline.left_out)))
                       .trimmed();
        }
        if (row.count(QString()) < std::ssize(shown)) {
            rows << row;
        }
    }
    return table(rows);
}

struct Section {
    QString heading;
    QString html;
    bool has_own_title = false;
};

QString image_html(const Picture& picture, const Framing& framing) {
    return QStringLiteral("<img alt=\"%1\" src=\"data:image/svg+xml;base64,%2\">\n")
        .arg(picture.title.toHtmlEscaped(), QLatin1String(to_svg({picture}, framing).toBase64()));
}

} // namespace

QString notes_html(const Shown& shown, Wording word) {
    QString html;
    if (std::ranges::any_of(shown, &Document::is_live)) {
        html += element("p", qt("Measuring. The other tabs draw as results come, and findings follow at the end."));
    } else if (shown.size() == 2) {
        html += comparison_html(shown, word);
    }
    for (const auto& document : shown) {
        const QString whose = shown.size() > 1 ? QStringLiteral(": ") + document->name() : QString();
        const Overview& overview = document->overview();
        std::vector<Notice> problems = overview.warnings;
        for (const Measurement& row : overview.rows) {
            const NoticeCode code(row.verdict.reason.text());
            if (row.verdict.status != Status::ok && std::ranges::count(problems, code, &Notice::code) == 0) {
                problems.push_back({.code = code,
                                    .text = fmt::format("{}, {}: {}", capitalised(plain_title(row.test, row.key)),
                                                        plain_status(row.verdict.status), row.verdict.note),
                                    .remedy = row.verdict.remedy});
            }
        }
        html += list(qt("Findings") + whose, in_words(overview.findings), word) +
                list(qt("Warnings") + whose, problems, word);
    }
    return html;
}

QString environment_html(const std::vector<std::pair<QString, Facts>>& machines) {
    Facts keys;
    QList<QStringList> rows{{QString()}};
    for (const auto& [name, facts] : machines) {
        keys.insert(facts.begin(), facts.end());
        rows[0] << name;
    }
    for (const auto& entry : keys) {
        rows.append({qt(entry.first).replace(u'_', u' ')});
        for (const auto& machine : machines) {
            rows.back() << (machine.second.contains(entry.first) ? qt(machine.second.at(entry.first)) : QString());
        }
    }
    return keys.empty() ? element("p", qt("An imported file does not record where it was measured.")) : table(rows);
}

QString report_html(const Shown& shown, Wanted wanted, const QString& title) {
    wanted.extent = Extent::report;
    const std::vector<Picture> pictures = pictures_of(shown, wanted); // The first is the card.
    std::vector<Section> sections{
        {.heading = qt("Headlines"), .html = headlines_html(shown)},
        {.heading = qt("Findings and warnings"), .html = notes_html(shown, with_flag_for_report)}};
    for (const Picture& picture : std::span(pictures).subspan(1)) {
        sections.push_back({.heading = picture.title, .html = image_html(picture, {}), .has_own_title = true});
    }
    QString figures;
    std::vector<std::pair<QString, Facts>> machines;
    for (const auto& document : shown) {
        figures += rows_html(*document, wanted.takes_test);
        machines.emplace_back(document->name(), document->machine());
    }
    sections.push_back({.heading = qt("Figures"), .html = figures});
    sections.push_back({.heading = qt("Environment"), .html = environment_html(machines)});
    std::erase_if(sections, [](const auto& section) { return section.html.isEmpty(); });

    QString contents;
    QString body;
    for (int number = 1; const auto& [heading, html, has_own_title] : sections) {
        const QString anchor = QStringLiteral("part-%1").arg(number++);
        contents += QStringLiteral("<li><a href=\"#%1\">%2</a></li>\n").arg(anchor, heading.toHtmlEscaped());
        body += QStringLiteral("<section id=\"%1\">%2%3</section>\n")
                    .arg(anchor, has_own_title ? QString() : element("h2", heading), html);
    }
    return QStringLiteral("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
                          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">") +
           element("title", title.isEmpty() ? QStringLiteral("threadlat: ") + title_of(shown) : title) +
           QStringLiteral("<style>body{font:15px/1.5 system-ui,sans-serif;max-width:1000px;margin:2em auto;padding:0 "
                          "1em;color:#1c1c21;background:#fff}"
                          "img{width:100%;margin:1em 0}table{font-size:13px;margin:1em 0}td,th{padding:2px 12px 2px "
                          "0;border-bottom:1px solid #e4e4e8}"
                          "</style></head><body>\n") +
           image_html(pictures.front(), {.title = title}) + QStringLiteral("<nav>") + element("h2", qt("Contents")) +
           QStringLiteral("<ol>%1</ol></nav>\n").arg(contents) + body + QStringLiteral("</body></html>\n");
}

} // namespace threadlat::gui
