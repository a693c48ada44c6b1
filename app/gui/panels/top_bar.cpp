#include "app/gui/panels/top_bar.h"

#include "app/gui/pages/page.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QToolButton>

namespace threadlat::gui {
namespace {

/// One that gives way when the window is narrow.
QLabel* yielding_label(const char* name, Qt::Alignment side = Qt::AlignLeft) {
    QLabel* label = plain_label();
    label->setObjectName(QLatin1String(name));
    label->setAlignment(side | Qt::AlignVCenter);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

} // namespace

TopBar::TopBar(RunForm& form, const RunSession& session)
    : form_(form), session_(session), estimate_(yielding_label("estimate")), changes_(yielding_label("changes")),
      reset_(new QPushButton(qt("Reset options"))), machine_(yielding_label("machine", Qt::AlignRight)),
      warnings_(new QPushButton), second_line_(new QHBoxLayout) {
    auto* run = new QPushButton(qt("▶  Run"));
    run->setAccessibleName(qt("Run"));
    run->setToolTip(qt("Measure (F5)"));
    run->setAutoDefault(true);
    run->setStyleSheet(QStringLiteral("QPushButton { background: #3d6fd1; color: white; font-weight: bold; "
                                      "padding: 5px 22px; border: 2px solid #3d6fd1; border-radius: 5px }"
                                      "QPushButton:focus, QPushButton:hover { border-color: #9dbcf5 } "
                                      "QPushButton:disabled { background: #8a8f99; border-color: #8a8f99 }"));
    setFocusProxy(run);
    warnings_->setFlat(true);
    reset_->setAccessibleName(reset_->text());
    auto* first_line = new QHBoxLayout;
    first_line->addWidget(run, 0, Qt::AlignBottom);
    first_line->addWidget(form.scenario_box(), 0, Qt::AlignBottom);
    first_line->addWidget(form.inputs());
    first_line->addWidget(estimate_, 1, Qt::AlignBottom);
    estimate_->setMinimumHeight(form.scenario_box()->sizeHint().height());
    second_line_->addWidget(reset_);
    second_line_->addWidget(changes_, 1);
    second_line_->addWidget(machine_, 1);
    second_line_->addWidget(warnings_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(first_line);
    layout->addLayout(second_line_);

    connect(run, &QPushButton::clicked, this, &TopBar::run_wanted);
    connect(warnings_, &QPushButton::clicked, this, &TopBar::warnings_wanted);
    connect(reset_, &QPushButton::clicked, &form, &RunForm::reset);
    connect(&session, &RunSession::started, run, [run] { run->setEnabled(false); });
    connect(&session, &RunSession::ended, run, [run] { run->setEnabled(true); });
}

void TopBar::add_button(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    second_line_->addWidget(button);
}

std::optional<CpuList> TopBar::update_estimate() {
    const QString changes = form_.describe_changes();
    changes_->setText(changes);
    changes_->setVisible(!changes.isEmpty());
    reset_->setVisible(!changes.isEmpty());
    try {
        const PreparedRun prepared = session_.prepare(form_.options());
        const QString time = qt("about %1").arg(qt(format_wait(prepared.estimate)));
        estimate_->setText(
            prepared.hint ? qt("%1; see “%2”").arg(time, option_title(prepared.hint->remedy.option.text())) : time);
        estimate_->setToolTip(prepared.hint ? with_control(prepared.hint->text, prepared.hint->remedy) : QString());
        form_.mark_problems({});
        return prepared.header.cpus;
    } catch (const OptionError& error) { // It may be half typed.
        estimate_->setText(qt("check “%1”").arg(option_title(error.option)));
        form_.mark_problems(error);
    } catch (const std::runtime_error& error) {
        estimate_->setText(qt("check the tests and options"));
        estimate_->setToolTip(describe_error(error));
        form_.mark_problems({});
    }
    return std::nullopt;
}

void TopBar::set_shown(const Shown& shown) {
    QStringList machines;
    int warnings = 0;
    for (const auto& document : shown) {
        const std::string machine = describe(document->topology());
        machines << qt(machine.empty() ? printable(document->name().toStdString()) : machine);
        warnings += static_cast<int>(document->overview().warnings.size());
    }
    machines.removeDuplicates();
    if (shown.empty()) {
        machines << qt(describe(session_.machine().topology));
    }
    machine_->setText(machines.size() == 1 ? machines.front() : qt("%1 machines").arg(machines.size()));
    warnings_->setText(QStringLiteral("⚠ %1").arg(warnings));
    warnings_->setAccessibleName(qt(count_of(static_cast<std::size_t>(warnings), "warning") + "; show the notes"));
    warnings_->setVisible(warnings != 0);
}

} // namespace threadlat::gui
