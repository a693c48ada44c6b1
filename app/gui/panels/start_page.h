#pragma once

#include "app/gui/panels/run_form.h"
#include "app/gui/plots/drawing_view.h"
#include "core/engine/machine.h"

#include <QWidget>

class QPushButton;

namespace threadlat::gui {

/// Where a run is chosen: the questions, the chosen one's inputs, and this machine's CPUs. The tests and the other
/// options take the page when they are wanted.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage(RunForm& form, Machine machine);

    /// Those that the next run would use.
    void set_cpus(const CpuList& cpus);

private:
    void toggle_cpu(CpuId cpu);

    RunForm& form_;
    Machine machine_;
    CpuList cpus_;
    DrawingView* topology_;
    QPushButton* fold_;
};

} // namespace threadlat::gui
