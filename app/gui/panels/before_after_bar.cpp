#include "app/gui/panels/before_after_bar.h"

#include "app/gui/pages/page.h"
#include "app/gui/session/wording.h"

#include <QDateTime>
#include <QHBoxLayout>
#include <QPushButton>

namespace threadlat::gui {

BeforeAfterBar::BeforeAfterBar(RunSession& session, RunsList& runs, QSettings& settings)
    : session_(session), runs_(runs), job_(settings) {
    setStyleSheet(QStringLiteral("QFrame { background: #2b4f96; color: white; border-radius: 4px }"));
    QLabel* text = plain_label(qt("“Before” is saved. Now make your change. You can reboot meanwhile."));
    auto* go_on = new QPushButton(qt("Measure “after”"));
    go_on->setAccessibleName(qt("Measure after"));
    auto* give_up = new QPushButton(qt("Start over"));
    give_up->setAccessibleName(qt("Start over"));
    give_up->setToolTip(qt("The run stays under Runs"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 0, 0, 0);
    layout->addWidget(text, 1);
    layout->addWidget(go_on);
    layout->addWidget(give_up);

    connect(go_on, &QPushButton::clicked, this, &BeforeAfterBar::second_half_wanted);
    connect(give_up, &QPushButton::clicked, this, &BeforeAfterBar::start_over);
    connect(&session, &RunSession::started, this, &QWidget::hide);
    connect(&session, &RunSession::document_added, this, [this](const auto&, const QString& path) { path_ = path; });
    connect(&session, &RunSession::ended, this, &BeforeAfterBar::on_end);
    connect(&runs, &RunsList::shown_changed, this, &BeforeAfterBar::show_if_waiting);
    connect(&runs, &RunsList::renamed, this, [this](const QString& old_path, const QString& new_path) {
        job_.follow_rename(old_path, new_path);
        path_ = path_ == old_path ? new_path : path_;
    });
    setHidden(!job_.has_first_half());
}

void BeforeAfterBar::show_if_waiting() { setVisible(job_.has_first_half() && !session_.is_busy()); }

void BeforeAfterBar::measure(const Facts& options) {
    if (session_.is_busy()) {
        return;
    }
    const bool is_second = job_.has_first_half();
    options_ = is_second ? job_.options() : options;
    if (const std::string repeat(options::repeat); options_.contains(repeat) && options_.at(repeat) == "1") {
        options_.erase(repeat); // A single run a side could never tell a change from chance.
    }
    const std::string label(options::label);
    const QString name = options_.contains(label)
                             ? QString::fromStdString(options_[label])
                             : QDateTime::currentDateTime().toString(QStringLiteral("yyyy-MM-dd HH:mm"));
    Facts named = options_;
    named[label] = (is_second ? qt("After, %1") : qt("Before, %1")).arg(name).toStdString();
    session_.run(named);
    measuring_ = is_second ? Half::second : Half::first;
}

void BeforeAfterBar::start_over() {
    job_.forget();
    hide();
}

void BeforeAfterBar::measure_first_state_again(Facts options) {
    compared_paths_ = runs_.shown_paths();
    options[std::string(returns_mark)] = runs_.shown().mark_of_first_two();
    options[std::string(options::label)] = qt("Again: %1").arg(runs_.shown().front()->name().left(100)).toStdString();
    session_.run(options);
    measuring_ = Half::first_again;
}

void BeforeAfterBar::on_end(RunSession::Ending ending) {
    const Half half = std::exchange(measuring_, Half::none);
    if (ending == RunSession::Ending::complete && half == Half::first) {
        job_.keep_first_half(path_, options_);
    } else if (ending == RunSession::Ending::complete && half == Half::second) {
        if (runs_.show_beside(job_.path())) {
            Q_EMIT compared();
        }
        job_.forget();
    } else if (ending == RunSession::Ending::complete && half == Half::first_again) {
        for (const QString& path : compared_paths_) {
            runs_.show_beside(path);
        }
        Q_EMIT compared();
    }
    show_if_waiting();
}

} // namespace threadlat::gui
