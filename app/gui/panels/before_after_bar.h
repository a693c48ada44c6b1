#pragma once

#include "app/gui/panels/runs_list.h"
#include "app/gui/session/before_after.h"
#include "app/gui/session/run_session.h"

#include <QFrame>

namespace threadlat::gui {

/// Guides a before-and-after. It shows between the two halves, and ends by showing both.
class BeforeAfterBar : public QFrame {
    Q_OBJECT

public:
    BeforeAfterBar(RunSession& session, RunsList& runs, QSettings& settings);

    /// Starts whichever half is due. The second takes the first's options. Throws as RunSession::run does.
    void measure(const Facts& options);

    /// Forgets any first half that waits.
    void start_over();

    /// Measures with the options of the first of the two runs that are shown, and ends by showing all three.
    void measure_first_state_again(Facts options);

Q_SIGNALS:
    void second_half_wanted();
    void compared();

private:
    enum class Half : std::uint8_t { none, first, second, first_again };

    void on_end(RunSession::Ending ending);
    void show_if_waiting();

    RunSession& session_;
    RunsList& runs_;
    BeforeAfter job_;
    Half measuring_ = Half::none;
    Facts options_;
    QStringList compared_paths_;
    QString path_; ///< Of the half that is being measured.
};

} // namespace threadlat::gui
