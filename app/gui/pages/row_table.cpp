#include "app/gui/pages/row_table.h"

#include "app/gui/session/wording.h"

#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>

#include <set>

namespace threadlat::gui {

RowTable::RowTable(RowModel& rows) : rows_(rows), sorted_(new QSortFilterProxyModel(this)) {
    constexpr int rows_to_measure = 40;
    sorted_->setSourceModel(&rows);
    sorted_->setSortRole(RowModel::sort_role);
    QTableView::setModel(sorted_);
    setAccessibleName(qt("Results; tick a row to draw it"));
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    horizontalHeader()->setResizeContentsPrecision(rows_to_measure);
    horizontalHeader()->setHighlightSections(false);
    setSortingEnabled(true);
    horizontalHeader()->setSortIndicatorShown(false); // It would take room in every column.
    setTabKeyNavigation(false);
    setShowGrid(false);
    setAlternatingRowColors(true);
    setWordWrap(false);
    setIconSize({24, 12});
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 3);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &RowTable::selection_changed);
    connect(sorted_, &QAbstractItemModel::modelReset, this, [this] {
        horizontalHeader()->setStretchLastSection(false); // It would keep its old width as the least.
        resizeColumnsToContents();
        for (int column = 1; column + 1 < sorted_->columnCount(); ++column) { // Live figures change their width.
            setColumnWidth(column, columnWidth(column) + fontMetrics().averageCharWidth());
        }
        horizontalHeader()->setStretchLastSection(true);
    });
}

QStringList RowTable::selected_ids() const {
    QStringList ids;
    for (const QModelIndex& cell : selectionModel()->selectedIndexes()) {
        ids << cell.data(RowModel::id_role).toString();
    }
    ids.removeDuplicates();
    return ids;
}

QString RowTable::as_text(bool only_selected) const {
    std::set<int> rows;
    std::set<int> columns;
    for (int row = 0; row < sorted_->rowCount(); ++row) {
        for (int column = 0; column < sorted_->columnCount(); ++column) {
            if (!only_selected || selectionModel()->isSelected(sorted_->index(row, column))) {
                rows.insert(row);
                columns.insert(column);
            }
        }
    }
    if (rows.size() * columns.size() > 1) {
        rows.insert(-1);
    }
    QString text;
    for (const int row : rows) {
        QStringList cells;
        for (const int column : columns) {
            cells << rows_.cell_to_copy(sorted_->mapToSource(sorted_->index(row, 0)).row(), column);
        }
        text += tab_separated(cells);
    }
    return text;
}

void RowTable::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy)) {
        QApplication::clipboard()->setText(as_text(selectionModel()->hasSelection()));
    } else {
        QTableView::keyPressEvent(event);
    }
}

} // namespace threadlat::gui
