#include "app/gui/exports/formats.h"

#include "app/gui/exports/html.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/exports/exports.h"
#include "core/files/input.h"
#include "core/files/output_file.h"

namespace threadlat::gui {
namespace {

[[noreturn]] void refuse(const QString& message) { throw std::runtime_error(message.toStdString()); }

void copy_result_file(const WindowExport::Source& source, const std::string& path) {
    const std::string from = source.file.toStdString();
    LineReader lines(from.empty() ? source_of("")
                                  : source_of(platform::File::open_to_read(platform::path_from_utf8(from))));
    if (!holds_records(lines)) {
        refuse(qt("These results are not in a result file. Export them as CSV."));
    }
    lines.lift_size_limit();
    if (same_output(path + ".part", from)) { // Writing would empty what is being read.
        refuse(qt("%1 is written by way of %2, which is open. Choose another name.").arg(qt(path), source.file));
    }
    OutputFile file(path);
    while (const auto line = lines.next()) {
        file.write(*line + "\n");
    }
    file.commit();
}

void write_report(const WindowExport::Source& source, const std::string& path) {
    save_bytes(
        report_html(source.shown, {}, pictures_of(source.shown, {.extent = Extent::report}), source.framing).toUtf8(),
        path);
}

void write_picture(const WindowExport::Source& source, const std::string& path) {
    save_pictures({source.picture()}, path, source.framing);
}

WindowExport from_core(const Export& format) {
    const auto write = [&format](const WindowExport::Source& source, const std::string& path) {
        const Document& document = *source.shown.back();
        if (document.is_live()) { // Rows that are cut short are marked only when the run ends.
            refuse(qt("This run is still measuring. Let it end, or stop it, and export then."));
        }
        const Exported from{.results = document.results(),
                            .overview = [&document]() -> const Overview& { return document.overview(); }};
        if (format.need && !format.need->is_met(from)) {
            refuse(qt("These results hold no %1.").arg(qt(format.need->what)));
        }
        if (format.option == "markdown") { // Its card is that of all that is shown.
            save_bytes(card_as_text(source.shown).toUtf8(), path);
            return;
        }
        write_file(path, [&](const Sink& out) { format.write(from, out); });
    };
    return {.action = qt("Export %1…").arg(qt(format.title)),
            .keys = qt(format.shortcut),
            .types = {{qt(format.title), qt(format.ending)}},
            .write = write};
}

} // namespace

std::vector<WindowExport> window_exports() {
    std::vector<WindowExport> all{{.action = qt("&Save result file…"),
                                   .keys = QKeySequence::Save,
                                   .types = {{qt("Result file"), QStringLiteral("threadlat")}},
                                   .write = copy_result_file}};
    for (const Export& format : export_formats()) {
        if (!format.ending.empty()) {
            all.push_back(from_core(format));
        }
    }
    all.push_back({.action = qt("Export &report…"),
                   .keys = qt("Ctrl+Shift+E"),
                   .types = {{qt("HTML report"), QStringLiteral("html")}},
                   .write = write_report});
    all.push_back({.action = qt("Save &image…"),
                   .keys = qt("Ctrl+I"),
                   .types = {{qt("PNG"), QStringLiteral("png")}, {qt("SVG"), QStringLiteral("svg")}},
                   .write = write_picture,
                   .has_button = true});
    return all;
}

void export_by_ending(const WindowExport::Source& source, const QString& path) {
    if (source.shown.empty()) {
        refuse(qt("There is nothing to export yet."));
    }
    QStringList endings;
    std::optional<WindowExport> chosen;
    qsizetype longest_match = 0; // Both .csv and .stalls.csv may match.
    for (const WindowExport& format : window_exports()) {
        for (const WindowExport::FileType& type : format.types) {
            endings << u'.' + type.ending;
            if (path.endsWith(endings.back(), Qt::CaseInsensitive) && type.ending.size() > longest_match) {
                longest_match = type.ending.size();
                chosen = format;
            }
        }
    }
    if (chosen) {
        chosen->write(source, path.toStdString());
        return;
    }
    refuse(qt("Give a name that ends in one of %1.").arg(endings.join(QStringLiteral(", "))));
}

} // namespace threadlat::gui
