#pragma once

#include "app/gui/data/row_model.h"
#include "app/gui/pages/page.h"
#include "app/gui/plots/curve_chart.h"

class QTableView;

namespace threadlat::gui {

/// The distributions of one or more suites, over a table that is their legend.
class CurvesPage : public Page {
    Q_OBJECT

public:
    explicit CurvesPage(std::vector<std::string_view> suite_ids);

    [[nodiscard]] std::optional<Picture> picture() const override;

protected:
    void refresh() override;

private:
    void offer_choices();
    void fit_columns();
    void redraw();

    RowFilter filter_;
    QString tests_;
    QComboBox* metric_;
    QComboBox* setting_;
    QComboBox* view_;
    QLabel* sentence_;
    CurveChart* chart_;
    RowModel* model_;
    QTableView* table_;
    QString selected_;
};

} // namespace threadlat::gui
