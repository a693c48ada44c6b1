#pragma once

#include "app/gui/panels/run_form.h"
#include "app/gui/session/run_session.h"

class QBoxLayout;
class QLabel;
class QPushButton;

namespace threadlat::gui {

/// Run, the question, its inputs and its estimate; below them, the options that were changed and the machine that is
/// shown.
class TopBar : public QWidget {
    Q_OBJECT

public:
    TopBar(RunForm& form, const RunSession& session);

    void add_button(QAction* action);
    /// Checks the form, and marks its bad fields. Returns the CPUs that a run would use, if one could start.
    std::optional<CpuList> update_estimate();
    void set_shown(const Shown& shown);

Q_SIGNALS:
    void run_wanted();
    void warnings_wanted();

private:
    RunForm& form_;
    const RunSession& session_;
    QLabel* estimate_;
    QLabel* changes_;
    QPushButton* reset_;
    QLabel* machine_;
    QPushButton* warnings_;
    QBoxLayout* second_line_;
};

} // namespace threadlat::gui
