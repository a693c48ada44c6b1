#include "app/gui/panels/top_bar.h"

#include "app/gui/pages/page.h"
#include "app/gui/session/wording.h"
#include "core/wording/display.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QToolButton>

namespace threadlat::gui {

TopBar::TopBar(RunForm& form, RunSession& session)
    : form_(form), session_(session), run_(new QPushButton), estimate_(plain_label()), progress_(new QProgressBar),
      reset_(button_for(qt("Reset options"), &form, [&form] { form.reset(); })), warnings_(new QPushButton) {
    run_->setAutoDefault(true);
    run_->setStyleSheet(
        QStringLiteral("QPushButton { background: #3d6fd1; color: white; font-weight: bold; min-width: 70px; "
                       "padding: 5px 16px; border: 2px solid #3d6fd1; border-radius: 5px }"
                       "QPushButton:focus, QPushButton:hover { border-color: #9dbcf5 }"));
    setFocusProxy(run_);
    estimate_->setObjectName(QStringLiteral("estimate"));
    estimate_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    progress_->setAccessibleName(qt("Progress"));
    progress_->setTextVisible(false);
    warnings_->setFlat(true);

    auto* line = new QHBoxLayout(this);
    line->setContentsMargins(8, 2, 8, 2);
    line->addWidget(run_);
    line->addSpacing(4);
    line->addWidget(progress_, 1);
    line->addWidget(estimate_, 1);
    line->addWidget(reset_);
    line->addWidget(warnings_);
    connect(run_, &QPushButton::clicked, this, [this, &session] {
        if (session.is_busy()) {
            session.stop();
        } else {
            Q_EMIT run_wanted();
        }
    });
    connect(warnings_, &QPushButton::clicked, this, &TopBar::warnings_wanted);
    connect(&session, &RunSession::started, this, &TopBar::show_state);
    connect(&session, &RunSession::ended, this, &TopBar::show_state);
    connect(&session, &RunSession::grew, this, [this](const std::optional<Progress>& progress) {
        progress_->setValue(progress ? qRound(100 * progress->share) : 0);
    });
}

void TopBar::add_button(QAction* action) {
    auto* button = new QToolButton;
    button->setAutoRaise(true);
    button->setDefaultAction(action);
    layout()->addWidget(button);
}

void TopBar::show_state() {
    const bool is_busy = session_.is_busy();
    run_->setText(is_busy ? qt("■  Stop") : qt("▶  Run"));
    run_->setAccessibleName(is_busy ? qt("Stop") : qt("Run"));
    run_->setToolTip(is_busy ? qt("Stop, and keep what was measured (Esc)") : qt("Measure (F5)"));
    progress_->setValue(0);
    progress_->setVisible(is_busy);
    estimate_->setVisible(!is_busy);
    reset_->setVisible(!is_busy && !form_.describe_changes().isEmpty());
}

std::optional<CpuList> TopBar::update_estimate() {
    std::optional<CpuList> cpus;
    QString time;
    estimate_->setToolTip({});
    form_.mark_problems({});
    try {
        const PreparedRun prepared = session_.prepare(form_.options());
        cpus = prepared.header.cpus;
        time = qt("about " + format_wait(prepared.estimate));
        if (prepared.hint) {
            time += qt("; see “%1”").arg(option_title(prepared.hint->remedy.option.text()));
            estimate_->setToolTip(with_control(prepared.hint->text, prepared.hint->remedy));
        }
    } catch (const OptionError& error) { // It may be half typed.
        time = qt("check “%1”").arg(option_title(error.option));
        form_.mark_problems(error);
    } catch (const std::runtime_error& error) {
        time = qt("check the tests and options");
        estimate_->setToolTip(describe_error(error));
    }
    estimate_->setText(qt(
        with_dots({std::string(form_.question().title), time.toStdString(), form_.describe_changes().toStdString()})));
    show_state();
    return cpus;
}

void TopBar::set_shown(const Shown& shown) {
    std::size_t warnings = 0;
    for (const auto& document : shown) {
        warnings += document->overview().warnings.size();
    }
    warnings_->setText(QStringLiteral("⚠ %1").arg(warnings));
    warnings_->setAccessibleName(qt(count_of(warnings, "warning") + "; show the notes"));
    warnings_->setToolTip(warnings_->accessibleName());
    warnings_->setVisible(warnings != 0);
}

} // namespace threadlat::gui
