#include "app/gui/pages/notes_page.h"

#include "app/gui/exports/html.h"
#include "app/gui/session/wording.h"

#include <QTextBrowser>
#include <QVBoxLayout>

namespace threadlat::gui {

NotesPage::NotesPage()
    : text_(new QTextBrowser),
      ladder_title_(plain_label(qt("The cost ladder: what one increment of a shared counter costs, by cause"))),
      ladder_(new DrawingView(qt("Cost ladder"))) {
    text_->setAccessibleName(qt("Findings and warnings"));
    text_->setFrameShape(QFrame::NoFrame);
    text_->document()->setDocumentMargin(12);
    text_->document()->setIndentWidth(18);
    text_->document()->setDefaultStyleSheet(
        QStringLiteral("li { margin-bottom: 4px } td, th { padding-right: 14px } h3 { font-size: medium }"));
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(text_, 1);
    layout->addWidget(ladder_title_);
    layout->addWidget(ladder_);
}

void NotesPage::refresh() {
    if (const QString html = html_of(notes_of(shown()), with_control); html != html_) {
        html_ = html;
        text_->setHtml(html);
    }
    ladder_->set_drawing(shown().size() == 1 ? ladder_picture(shown().front()).drawing : Drawing{});
    ladder_->setFixedHeight(ladder_->drawing().height - ladder_->drawing().slack);
    ladder_->setVisible(!ladder_->drawing().empty());
    ladder_title_->setVisible(!ladder_->drawing().empty());
}

QString NotesPage::text() const { return text_->toPlainText(); }

std::optional<Picture> NotesPage::picture() const {
    return ladder_->drawing().empty() ? std::nullopt : std::optional(ladder_picture(shown().front()));
}

} // namespace threadlat::gui
