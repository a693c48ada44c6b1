#include "app/gui/panels/file_dialogs.h"

#include "app/gui/session/wording.h"

#include <QFileDialog>
#include <QRegularExpression>
#include <QSettings>

namespace threadlat::gui {
namespace {

constexpr const char* folder_key = "window/folder";

} // namespace

QStringList ask_for_files_to_open(QWidget* parent, QSettings& settings) {
    QStringList paths =
        QFileDialog::getOpenFileNames(parent, qt("Open results"), settings.value(folder_key).toString(),
                                      qt("Results and matrices (*.threadlat *.part *.csv *.tsv *.txt);;All files (*)"));
    if (!paths.empty()) {
        settings.setValue(folder_key, QFileInfo(paths.front()).path());
    }
    return paths;
}

QString ask_for_topology(QWidget* parent, QSettings& settings) {
    return QFileDialog::getOpenFileName(parent, qt("Attach a topology"), settings.value(folder_key).toString(),
                                        qt("Topologies from lstopo (*.xml);;All files (*)"));
}

QString suggested_stem(const Shown& shown) {
    constexpr qsizetype longest = 60;
    static const QRegularExpression unsafe(QStringLiteral("[^\\w]+"), QRegularExpression::UseUnicodePropertiesOption);
    QStringList words{QStringLiteral("threadlat")};
    for (const auto& document : shown) {
        words << document->name().split(unsafe, Qt::SkipEmptyParts);
    }
    return words.join(u'-').left(longest);
}

QString ask_for_file_to_write(QWidget* parent, QSettings& settings, const WindowExport& format, const QString& stem) {
    QStringList filters;
    for (const WindowExport::FileType& type : format.types) {
        filters << QStringLiteral("%1 (*.%2)").arg(type.title, type.ending);
    }
    QFileDialog dialog(parent, qt("Export"), settings.value(folder_key).toString());
    dialog.setNameFilters(filters);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    const auto suit_suffix = [&](const QString& filter) {
        dialog.setDefaultSuffix(
            format.types.at(static_cast<std::size_t>(std::max<qsizetype>(0, filters.indexOf(filter)))).ending);
    };
    suit_suffix(filters.front());
    dialog.selectFile(stem + u'.' + format.types.front().ending);
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, suit_suffix);
    if (dialog.exec() != QDialog::Accepted) {
        return {};
    }
    settings.setValue(folder_key, dialog.directory().path());
    return dialog.selectedFiles().front();
}

} // namespace threadlat::gui
