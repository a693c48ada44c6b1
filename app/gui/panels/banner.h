#pragma once

#include "app/gui/pages/page.h"
#include "app/gui/session/wording.h"

#include <QHBoxLayout>
#include <QPushButton>

namespace threadlat::gui {

/// An error or a piece of news, which floats over the foot of the window and moves nothing.
class Banner : public QFrame {
    Q_OBJECT

public:
    Banner() : text_(plain_label()) {
        text_->setObjectName(QStringLiteral("error"));
        text_->setWordWrap(true);
        text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
        auto* dismiss = new QPushButton(qt("Dismiss"));
        connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(10, 4, 4, 4);
        layout->addWidget(text_, 1);
        layout->addWidget(dismiss);
        hide();
    }

    void report(const QString& error) { show_in(QStringLiteral("#a8323c"), error); }
    void inform(const QString& news) { show_in(QStringLiteral("#2b4f96"), news); }

private:
    void show_in(const QString& colour, const QString& message) {
        setStyleSheet(QStringLiteral("QFrame { background: %1; color: white; border-radius: 4px }").arg(colour));
        text_->setText(message);
        show();
    }

    QLabel* text_;
};

} // namespace threadlat::gui
