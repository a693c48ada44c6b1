#include "app/gui/pages/row_model.h"

#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/questions/wording/display.h"

#include <QPainter>
#include <QPixmap>
#include <algorithm>

namespace threadlat::gui {
namespace {

constexpr std::array figures{
    Figure::mean,         Figure::p50,        Figure::p99,       Figure::p999,     Figure::max,
    Figure::parked,       Figure::level,      Figure::ops_per_s, Figure::fairness, Figure::switches_per_op,
    Figure::kernel_share, Figure::cpu_per_op, Figure::cpu_share, Figure::samples};
constexpr int status_column = figures.size() + 1;

QPixmap swatch(const Entry& entry) {
    QPixmap pixmap(48, 24);
    pixmap.setDevicePixelRatio(2);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setPen(QPen(entry.colour, 3, entry.style, Qt::FlatCap));
    painter.drawLine(0, 6, 24, 6);
    return pixmap;
}

} // namespace

std::optional<Figure> RowModel::figure_in(int column) {
    return column > 0 && column < status_column ? std::optional(figures[static_cast<std::size_t>(column - 1)])
                                                : std::nullopt;
}

void RowModel::set_entries(std::vector<Entry> entries) {
    for (Entry& entry : entries) {
        entry.drawn = ticks_.contains(entry.id) ? ticks_.at(entry.id) : entry.drawn;
    }
    if (!std::ranges::equal(entries, entries_, {}, &Entry::id, &Entry::id)) {
        beginResetModel();
        entries_ = std::move(entries);
        endResetModel();
    } else if (!entries.empty()) {
        entries_ = std::move(entries);
        Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, status_column));
    }
}

bool RowModel::column_is_empty(int column) const {
    const auto figure = figure_in(column);
    return column != 0 && std::ranges::none_of(entries_, [figure](const Entry& entry) {
               if (figure == Figure::mean) { // It is shown only where rows are ranked by it.
                   return entry.row.main_figure() == Figure::mean;
               }
               return figure ? entry.row.figures[*figure].has_value() : !display_status(entry.row).empty();
           });
}

int RowModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(entries_.size());
}

int RowModel::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : status_column + 1; }

QVariant RowModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Entry& entry = entries_[static_cast<std::size_t>(index.row())];
    const auto figure = figure_in(index.column());
    const bool first = index.column() == 0;
    switch (role) {
    case sort_role:
        if (figure) {
            return entry.row.figures[*figure].value_or(-1);
        }
        [[fallthrough]];
    case Qt::DisplayRole:
        return first ? entry.name : qt(figure ? display(entry.row.figures, *figure) : display_status(entry.row));
    case Qt::TextAlignmentRole:
        return static_cast<int>((figure ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    case Qt::CheckStateRole:
        return first ? QVariant(entry.drawn ? Qt::Checked : Qt::Unchecked) : QVariant();
    case Qt::DecorationRole:
        return first ? QVariant(swatch(entry)) : QVariant();
    case Qt::ToolTipRole: // Qt guesses whether a tip is markup, so make it so and escape it.
        return QStringLiteral("<p>%1: %2</p><p>%3</p>")
            .arg(qt(entry.row.key.test).toHtmlEscaped(), qt(entry.row.primitive.text()).toHtmlEscaped(),
                 with_control(entry.row.verdict.note, entry.row.verdict.remedy).toHtmlEscaped());
    case id_role:
        return entry.id;
    default:
        return {};
    }
}

QVariant RowModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    if (const auto figure = figure_in(section)) {
        return qt(title_of(*figure));
    }
    return section == 0 ? qt("test") : qt("status");
}

Qt::ItemFlags RowModel::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index) | (index.column() == 0 ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
}

bool RowModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::CheckStateRole || index.column() != 0) {
        return false;
    }
    Entry& entry = entries_[static_cast<std::size_t>(index.row())];
    ticks_[entry.id] = entry.drawn = value.toInt() == Qt::Checked;
    Q_EMIT dataChanged(index, index);
    Q_EMIT ticked();
    return true;
}

} // namespace threadlat::gui
