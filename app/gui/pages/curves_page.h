#pragma once

#include "app/gui/pages/page.h"
#include "app/gui/pages/row_model.h"
#include "app/gui/plots/curve_chart.h"
#include "app/gui/plots/drawing_view.h"
#include "app/gui/views/views.h"

class QTableView;
class QPushButton;

namespace threadlat::gui {

/// A view of a suite's rows, over a table that is its legend.
class CurvesPage : public Page {
    Q_OBJECT

public:
    /// With no suite, it shows all those that this program lacks.
    CurvesPage(const Catalogue& catalogue, const Suite* suite);

    [[nodiscard]] std::optional<Picture> picture() const override;

protected:
    void refresh() override;

private:
    void offer_choices();
    void offer_views();
    void fit_columns();
    void redraw();
    void read_out(const QString& words);
    [[nodiscard]] QString explanation(const Plot& plot) const;

    const Catalogue& catalogue_;
    const Suite* suite_;
    std::vector<std::pair<RowView, RowView::Variant>> offered_; ///< As the list of views has them.
    RowFilter filter_;
    Plot plot_;
    QComboBox* metric_;
    QComboBox* setting_;
    QComboBox* view_;
    QLabel* sentence_;
    QLabel* readout_;
    CurveChart* chart_;
    DrawingView* drawing_;
    QPushButton* reset_;
    RowModel* model_;
    QTableView* table_;
    QString selected_;
};

} // namespace threadlat::gui
