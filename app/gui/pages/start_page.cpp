#include "app/gui/pages/start_page.h"

#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"

#include <QButtonGroup>
#include <QGridLayout>
#include <QRadioButton>

namespace threadlat::gui {
namespace {

QLabel* wrapped_label(const QString& text) {
    QLabel* label = plain_label(text);
    label->setWordWrap(true);
    return label;
}

void embolden(QWidget& widget, double enlargement = 1) {
    QFont font = widget.font();
    font.setBold(true);
    font.setPointSizeF(font.pointSizeF() * enlargement);
    widget.setFont(font);
}

} // namespace

StartPage::StartPage() : buttons_(new QButtonGroup(this)) {
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    auto* questions = new QGridLayout;
    questions->setHorizontalSpacing(20);
    questions->setVerticalSpacing(16);
    questions->setColumnStretch(1, 1);
    for (int row = 0; const Scenario& scenario : all_scenarios()) {
        auto* button = new QRadioButton(qt(scenario.title));
        button->setAccessibleDescription(qt(scenario.question));
        embolden(*button);
        buttons_->addButton(button, row);
        estimates_ << plain_label();
        questions->addWidget(button, row, 0);
        questions->addWidget(wrapped_label(qt(scenario.question)), row, 1);
        questions->addWidget(estimates_.back(), row, 2, Qt::AlignRight);
        ++row;
    }
    QLabel* title = wrapped_label(qt("What do you want to know about this machine?"));
    embolden(*title, 1.5);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(28, 22, 28, 16);
    layout->setSpacing(18);
    layout->addWidget(title);
    layout->addWidget(wrapped_label(qt("Choose a question, close any busy programs, and press Run.")));
    layout->addLayout(questions);
    layout->addWidget(
        wrapped_label(qt("Every run is saved under Runs; tick several there to compare them. To look at a result "
                         "from elsewhere, or at another tool's core-to-core matrix, drop the file on this window.")));
    layout->addStretch();
    connect(buttons_, &QButtonGroup::idToggled, this, [this](int scenario, bool is_on) {
        if (is_on) {
            Q_EMIT chosen(scenario);
        }
    });
}

void StartPage::set_chosen(int scenario) {
    if (QAbstractButton* button = buttons_->button(scenario)) {
        button->setChecked(true);
    }
}

void StartPage::set_estimate(int scenario, const QString& text) { estimates_.at(scenario)->setText(text); }

} // namespace threadlat::gui
