#include "app/gui/exports/html.h"

#include "app/gui/session/wording.h"
#include "core/analysis/compare/changes.h"
#include "core/questions/tables.h"
#include "core/text/unicode.h"

#include <algorithm>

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

QString heading_html(const std::string& title) { return title.empty() ? QString() : element("h3", qt(title)); }

QString table_html(const Table& table, Wording word) {
    const auto row_html = [&table](const char* tag, const std::vector<std::string>& cells) {
        QString html = QStringLiteral("<tr>");
        for (std::size_t column = 0; column < cells.size(); ++column) {
            html += element(tag, qt(cells[column]),
                            table.has_figures_in(column) ? R"( align="right")" : R"( align="left")");
        }
        return html + QStringLiteral("</tr>\n");
    };
    QString html;
    for (const std::vector<std::string>& row : table.rows) {
        html += row_html("td", row);
    }
    if (!html.isEmpty()) {
        html = heading_html(table.title) + qt(R"(<table cellspacing="0" cellpadding="3">)") +
               row_html("th", table.column_titles()) + html + qt("</table>\n");
    }
    for (const Notice& note : table.notes) {
        html += element("p", word(note.text, note.remedy));
    }
    return html;
}

QString bullets_html(const Bullets& bullets, Wording word) {
    QString items;
    for (const Notice& line : bullets.lines) {
        items += element("li", word(line.text, line.remedy));
    }
    return items.isEmpty() ? items : heading_html(bullets.title) + qt("<ul>") + items + qt("</ul>\n");
}

std::vector<Block> comparison_blocks(const Shown& two) {
    constexpr std::size_t most_rows = 15;
    const SideNames sides{
        .base = two[0]->name().toStdString(), .next = two[1]->name().toStdString(), .knows_ids = false};
    const Comparison& comparison = two.comparison();
    std::vector<Block> blocks = comparison_notes(comparison, sides);
    Bullets layouts;
    std::ranges::copy_if(comparison.warnings, std::back_inserter(layouts.lines),
                         [](const Notice& warning) { return warning.code == warnings::different_layouts; });
    const std::vector<const ComparedRow*> notable = most_notable_first(comparison);
    Table rows = compared_rows_table(comparison, std::span(notable).first(std::min(most_rows, notable.size())), sides);
    rows.title = "Largest differences";
    blocks.insert(blocks.end(), {layouts, rows});
    return blocks;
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

QString html_of(const std::vector<Block>& blocks, Wording word) {
    QString html;
    for (const Block& block : blocks) {
        if (const auto* table = std::get_if<Table>(&block)) {
            html += table_html(without_empty_columns(*table), word);
        } else if (const auto* bullets = std::get_if<Bullets>(&block)) {
            html += bullets_html(*bullets, word);
        }
    }
    return html;
}

std::vector<Block> notes_of(const Shown& shown) {
    std::vector<Block> blocks = shown.size() == 2 && !shown.is_live() ? comparison_blocks(shown) : std::vector<Block>{};
    for (const NamedOverview& source : shown.sources()) {
        const std::string whose = shown.size() > 1 ? ": " + source.name : "";
        Bullets problems = problems_of(source.overview);
        problems.title += whose;
        blocks.insert(blocks.end(), {bullets_of("Findings" + whose, source.overview.findings), problems});
    }
    return blocks;
}

Table environment_of(const Shown& shown) {
    std::vector<std::pair<std::string, Facts>> machines;
    for (const auto& document : shown) {
        machines.emplace_back(document->name().toStdString(), document->machine());
    }
    return facts_table(machines);
}

QString report_html(const Shown& shown, const Wanted& wanted, const std::vector<Picture>& pictures,
                    const Framing& framing) {
    const auto html = [](const std::vector<Block>& blocks) { return html_of(blocks, with_flag_for_report); };
    const auto title_of_suite = [&shown](std::string_view id) {
        return std::string(shown.front()->catalogue().title_of(id));
    };
    QString headlines;
    QString figures;
    for (const NamedOverview& source : shown.sources()) {
        Table table = headline_table(source.overview.headlines);
        table.title = shown.size() > 1 ? source.name : "";
        headlines += html({table});
        figures += (shown.size() > 1 ? element("h2", qt(source.name)) : QString()) +
                   html(figure_tables(source.overview, title_of_suite, wanted.takes_row, true));
    }
    std::vector<Section> sections{{.heading = qt("Headlines"), .html = headlines},
                                  {.heading = qt("Findings and warnings"), .html = html(notes_of(shown))}};
    for (const Picture& picture : std::span(pictures).subspan(1)) {
        sections.push_back({.heading = picture.title, .html = image_html(picture, {}), .has_own_title = true});
    }
    sections.push_back({.heading = qt("Figures"), .html = figures});
    sections.push_back({.heading = qt("Environment"), .html = html({environment_of(shown)})});
    std::erase_if(sections, [](const auto& section) { return section.html.isEmpty(); });

    QString contents;
    QString body;
    for (int number = 1; const auto& [heading, content, has_own_title] : sections) {
        const QString anchor = QStringLiteral("part-%1").arg(number++);
        contents += QStringLiteral("<li><a href=\"#%1\">%2</a></li>\n").arg(anchor, heading.toHtmlEscaped());
        body += QStringLiteral("<section id=\"%1\">%2%3</section>\n")
                    .arg(anchor, has_own_title ? QString() : element("h2", heading), content);
    }
    return QStringLiteral("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
                          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">") +
           element("title", framing.title.isEmpty() ? qt("threadlat: " + subject_of(shown.sources())) : framing.title) +
           QStringLiteral("<style>body{font:15px/1.5 system-ui,sans-serif;max-width:1000px;margin:2em auto;padding:0 "
                          "1em;color:#1c1c21;background:#fff}"
                          "img{width:100%;margin:1em 0}table{font-size:13px;margin:1em 0}td,th{padding:2px 12px 2px "
                          "0;border-bottom:1px solid #e4e4e8}"
                          "</style></head><body>\n") +
           image_html(pictures.front(), framing) + QStringLiteral("<nav>") + element("h2", qt("Contents")) +
           QStringLiteral("<ol>%1</ol></nav>\n").arg(contents) + body + QStringLiteral("</body></html>\n");
}

} // namespace threadlat::gui
