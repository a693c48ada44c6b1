#pragma once

#include "app/gui/pages/row_model.h"

#include <QSortFilterProxyModel>
#include <QTableView>

namespace threadlat::gui {

/// Shows a RowModel, sorted as the user wants. Ctrl+C copies the selected cells for a spreadsheet.
class RowTable : public QTableView {
    Q_OBJECT

public:
    explicit RowTable(RowModel& rows);

    /// The ids of the rows that have a selected cell.
    [[nodiscard]] QStringList selected_ids() const;

    /// With a header, unless it is one cell.
    [[nodiscard]] QString as_text(bool only_selected) const;

Q_SIGNALS:
    void selection_changed();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    RowModel& rows_;
    QSortFilterProxyModel* sorted_;
};

} // namespace threadlat::gui
