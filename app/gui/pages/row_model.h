#pragma once

#include "app/gui/plots/plot.h"

#include <QAbstractTableModel>
#include <map>

namespace threadlat::gui {

/// The table under a chart, which is also its legend: a ticked row is drawn.
class RowModel : public QAbstractTableModel {
    Q_OBJECT

public:
    static constexpr int sort_role = Qt::UserRole;
    static constexpr int id_role = Qt::UserRole + 1;

    using QAbstractTableModel::QAbstractTableModel;

    /// Keeps what the user has ticked.
    void set_entries(std::vector<Entry> entries, Shown shown);
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

    /// Ticks just these, now and among later entries.
    void tick_only(std::function<bool(const Entry&)> is_ticked);

    /// For a spreadsheet: a figure is a bare number, and a title has its unit. The row -1 is the header.
    [[nodiscard]] QString cell_to_copy(int row, int column) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    void ticked();

private:
    [[nodiscard]] const FigureColumn* figure_in(int column) const;
    void apply_ticks(std::vector<Entry>& entries) const;
    void announce_ticks();

    Shown shown_;
    std::vector<Entry> entries_;
    std::vector<FigureColumn> figures_;
    std::function<bool(const Entry&)> is_ticked_; ///< Unless the user has ticked or unticked the row since.
    std::map<QString, bool> ticks_;
};

} // namespace threadlat::gui
