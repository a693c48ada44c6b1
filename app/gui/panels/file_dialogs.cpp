#include "app/gui/panels/file_dialogs.h"

#include "app/gui/session/wording.h"
#include "core/text/unicode.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QRegularExpression>
#include <QSettings>
#include <QStandardPaths>

namespace threadlat::gui {
namespace {

constexpr const char* folder_key = "window/folder";

/// At first the user's documents, since the program may have been started in a folder that nobody can write to.
QString last_folder(const QSettings& settings) {
    return settings.value(folder_key, QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation)).toString();
}

} // namespace

QStringList ask_for_files_to_open(QWidget* parent, QSettings& settings) {
    QStringList paths = QFileDialog::getOpenFileNames(
        parent, qt("Open results"), last_folder(settings),
        qt("Results, matrices and samples (*.threadlat *.part *.csv *.tsv *.txt);;All files (*)"));
    if (!paths.empty()) {
        settings.setValue(folder_key, QFileInfo(paths.front()).path());
    }
    return paths;
}

QString ask_for_topology(QWidget* parent, QSettings& settings) {
    return QFileDialog::getOpenFileName(parent, qt("Attach a topology"), last_folder(settings),
                                        qt("Topologies from lstopo (*.xml);;All files (*)"));
}

void ask_for_framing(QWidget* parent, Framing& framing) {
    QDialog dialog(parent);
    dialog.setWindowTitle(qt("For copied and saved pictures"));
    auto* form = new QFormLayout(&dialog);
    auto* title = new QLineEdit(framing.title);
    auto* credit = new QLineEdit(framing.credit);
    title->setMinimumWidth(parent->width() / 3);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form->addRow(qt("&Title"), title);
    form->addRow(qt("&Credit"), credit);
    form->addRow(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    if (dialog.exec() == QDialog::Accepted) {
        framing = {.title = qt(printable(title->text().toStdString())),
                   .credit = qt(printable(credit->text().toStdString()))};
    }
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
    QFileDialog dialog(parent, qt("Export"), last_folder(settings));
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
