#pragma once

#include "core/analysis/overview.h"

#include <QPainter>
#include <QWidget>

namespace threadlat::gui {

/// A bar for each cost level, from its cheapest row to its dearest, on a logarithmic axis.
void paint_ladder(QPainter& painter, const QRect& area, const std::vector<Rung>& ladder, const QPalette& palette);

class LadderView : public QWidget {
    Q_OBJECT

public:
    using QWidget::QWidget;

    /// Hides itself while there is none.
    void set_ladder(std::vector<Rung> ladder);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<Rung> ladder_;
};

} // namespace threadlat::gui
