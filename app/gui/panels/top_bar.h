#pragma once

#include "app/gui/panels/run_form.h"
#include "app/gui/session/run_session.h"
#include "app/gui/session/shown.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace threadlat::gui {

/// One row: Run, which turns into Stop; what it would measure, or how far it is; and what to do with the results.
class TopBar : public QWidget {
    Q_OBJECT

public:
    TopBar(RunForm& form, RunSession& session);
    void add_button(QAction* action);

    /// Checks the form, and marks its bad fields. Returns the CPUs that a run would use, if one could start.
    std::optional<CpuList> update_estimate();
    void set_shown(const Shown& shown);

Q_SIGNALS:
    void run_wanted();
    void warnings_wanted();

private:
    void show_state();

    RunForm& form_;
    const RunSession& session_;
    QPushButton* run_;
    QLabel* estimate_;
    QProgressBar* progress_;
    QPushButton* reset_;
    QPushButton* warnings_;
};

} // namespace threadlat::gui
