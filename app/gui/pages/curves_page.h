#pragma once

#include "app/gui/pages/page.h"
#include "app/gui/pages/row_table.h"
#include "app/gui/plots/drawing_view.h"
#include "app/gui/views/views.h"

namespace threadlat::gui {

/// A view of a suite's rows, over a table in which they are ticked.
class CurvesPage : public Page {
    Q_OBJECT

public:
    /// With no suite, it has the rows of all.
    CurvesPage(const Catalogue& catalogue, const Suite* suite);

    /// Draws the CDFs of these tests and metrics, at the first one's setting.
    void show_rows(const std::vector<RowKey>& keys);

    [[nodiscard]] std::optional<Picture> picture() const override;
    [[nodiscard]] QString text() const override { return table_->as_text(false); }

protected:
    void refresh() override;

private:
    void offer_metrics();
    void offer_settings();
    void offer_views();
    void redraw();

    const Catalogue& catalogue_;
    const Suite* suite_;
    std::vector<std::pair<RowView, RowView::Variant>> offered_; ///< As the list of views has them.
    RowFilter filter_;
    Plot plot_;
    QComboBox* view_;
    QComboBox* metric_;
    QComboBox* setting_;
    QComboBox* axis_;
    QLabel* sentence_;
    DrawingView* chart_;
    RowModel* model_;
    RowTable* table_;
};

} // namespace threadlat::gui
