#include "app/gui/panels/run_status.h"

#include "app/gui/pages/page.h"
#include "app/gui/session/wording.h"

#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace threadlat::gui {

RunStatus::RunStatus(RunSession& session)
    : text_(plain_label()), progress_(new QProgressBar), stop_(new QPushButton(qt("■  Stop"))) {
    text_->setObjectName(QStringLiteral("status"));
    text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    progress_->setAccessibleName(qt("Progress"));
    progress_->setTextVisible(false);
    stop_->setAccessibleName(qt("Stop"));
    setSizeGripEnabled(false);
    setContentsMargins(6, 0, 8, 2);
    addWidget(text_, 3);
    addPermanentWidget(progress_, 2);
    addPermanentWidget(stop_);
    set_busy(false);

    connect(stop_, &QPushButton::clicked, &session, &RunSession::stop);
    connect(&session, &RunSession::started, this, [this] {
        say(qt("Waiting for the first results"));
        set_busy(true);
    });
    connect(&session, &RunSession::grew, this, &RunStatus::show_progress);
    connect(&session, &RunSession::ended, this, &RunStatus::show_ending);
}

void RunStatus::say(const QString& text) { text_->setText(text); }

void RunStatus::set_busy(bool busy) {
    stop_->setEnabled(busy);
    progress_->setVisible(busy);
    progress_->setValue(0);
}

void RunStatus::show_progress(const std::optional<Progress>& progress) {
    if (!progress) {
        say(qt("Reading the stream"));
        return;
    }
    progress_->setValue(qRound(100 * progress->share));
    say(qt("Measuring %1 · about %2 left").arg(qt(progress->action), qt(format_wait(progress->left))));
}

void RunStatus::show_ending(RunSession::Ending ending) {
    set_busy(false);
    switch (ending) {
    case RunSession::Ending::nothing_measured:
        say({});
        break;
    case RunSession::Ending::stopped:
        say(qt("Stopped. What was measured is kept."));
        break;
    case RunSession::Ending::complete:
        say(qt("Done."));
        break;
    }
}

} // namespace threadlat::gui
