#include "app/gui/panels/help.h"

#include "app/gui/session/wording.h"

#include <QCoreApplication>
#include <QFile>
#include <QMessageBox>
#include <QTextBrowser>
#include <QVBoxLayout>

namespace threadlat::gui {

void show_terms(QWidget* parent) {
    QFile file(QStringLiteral(":/terms.md"));
    if (!file.open(QIODevice::ReadOnly)) {
        throw std::runtime_error("this build lacks its page of terms");
    }
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(qt("Terms"));
    dialog->resize(QSize(720, 560).boundedTo(parent->size()));
    auto* text = new QTextBrowser;
    text->setAccessibleName(dialog->windowTitle());
    text->setOpenLinks(false);
    text->document()->setDocumentMargin(14);
    text->setMarkdown(QString::fromUtf8(file.readAll()));
    (new QVBoxLayout(dialog))->addWidget(text);
    dialog->show();
}

void show_about(QWidget* parent) {
    QMessageBox::about(
        parent, qt("About threadlat"),
        qt("<h3>threadlat %1</h3><p>What concurrency costs on the machine in front of you.</p>"
           "<p>Free software under the GNU General Public License, version 3, with no warranty.</p>"
           "<p>It is built on:</p><ul><li>Qt %2 (LGPL-3.0) and Qt Charts (GPL-3.0)</li><li>hwloc (BSD-3-Clause)</li>"
           "<li>CLI11 (BSD-3-Clause)</li><li>{fmt} (MIT)</li><li>JSON for Modern C++ (MIT)</li><li>UTF8-CPP "
           "(BSL-1.0)</li></ul>"
           "<p>The heatmap's colours are viridis, by Stéfan van der Walt and Nathaniel Smith (CC0). The cost levels "
           "are "
           "Travis Downs's. Each package has the full licence texts in its <i>licenses</i> folder.</p>")
            .arg(QStringLiteral(THREADLAT_VERSION), QString::fromLatin1(qVersion())));
}

} // namespace threadlat::gui
