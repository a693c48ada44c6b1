#include "app/gui/pages/row_model.h"

#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/wording/display.h"

#include <QPainter>
#include <QPixmap>
#include <algorithm>

namespace threadlat::gui {
namespace {

constexpr std::array wanted_figures{Figure::p50,          Figure::p99,        Figure::p999,
                                    Figure::max,          Figure::parked,     Figure::level,
                                    Figure::ops_per_s,    Figure::fairness,   Figure::switches_per_op,
                                    Figure::kernel_share, Figure::cpu_per_op, Figure::cpu_share,
                                    Figure::samples};

QPixmap swatch(const Entry& entry) {
    QPixmap pixmap(48, 24);
    pixmap.setDevicePixelRatio(2);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setPen(QPen(entry.drawn ? entry.colour : Qt::transparent, 3, entry.style, Qt::FlatCap));
    painter.drawLine(0, 6, 24, 6);
    return pixmap;
}

} // namespace

const FigureColumn* RowModel::figure_in(int column) const {
    return column > 0 && column <= std::ssize(figures_) ? &figures_.begin()[column - 1] : nullptr;
}

void RowModel::apply_ticks(std::vector<Entry>& entries) const {
    for (Entry& entry : entries) {
        entry.drawn = is_ticked_ ? is_ticked_(entry) : entry.drawn;
        entry.drawn = ticks_.contains(entry.id) ? ticks_.at(entry.id) : entry.drawn;
        entry.is_unticked = !entry.drawn && (is_ticked_ || ticks_.contains(entry.id));
    }
    if (!shown_.empty()) {
        choose_colours(entries, shown_);
    }
}

void RowModel::set_entries(std::vector<Entry> entries, Shown shown) {
    shown_ = std::move(shown);
    apply_ticks(entries);
    std::vector<const Measurement*> rows;
    std::ranges::transform(entries, std::back_inserter(rows), [](const Entry& entry) { return &entry.row; });
    const std::vector<FigureColumn> figures = columns_for(rows, wanted_figures);
    if (!std::ranges::equal(entries, entries_, {}, &Entry::id, &Entry::id) ||
        !std::ranges::equal(figures, figures_, {}, &FigureColumn::name, &FigureColumn::name)) {
        beginResetModel();
        entries_ = std::move(entries);
        figures_ = figures;
        endResetModel();
    } else if (!entries.empty()) {
        entries_ = std::move(entries);
        Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    }
}

void RowModel::tick_only(std::function<bool(const Entry&)> is_ticked) {
    is_ticked_ = std::move(is_ticked);
    ticks_.clear();
    announce_ticks();
}

void RowModel::announce_ticks() {
    if (!entries_.empty()) {
        apply_ticks(entries_);
        Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, 0));
        Q_EMIT ticked();
    }
}

QString RowModel::cell_to_copy(int row, int column) const {
    const FigureColumn* figure = figure_in(column);
    if (row < 0) {
        const bool is_a_time = figure != nullptr && figure->unit == FigureColumn::Unit::time;
        return headerData(column, Qt::Horizontal, Qt::DisplayRole).toString() + qt(is_a_time ? " (ns)" : "");
    }
    if (figure == nullptr) {
        return data(index(row, column), Qt::DisplayRole).toString();
    }
    const auto value = entries_.begin()[row].row.figures[figure->name];
    return value ? number_to_copy(*value) : QString();
}

int RowModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(entries_.size());
}

int RowModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(figures_.size()) + 2;
}

QVariant RowModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Entry& entry = entries_[static_cast<std::size_t>(index.row())];
    const FigureColumn* figure = figure_in(index.column());
    const bool first = index.column() == 0;
    switch (role) {
    case sort_role:
        if (figure != nullptr) {
            return entry.row.figures[figure->name].value_or(-1);
        }
        [[fallthrough]];
    case Qt::DisplayRole:
        return first ? entry.name
                     : qt(figure != nullptr ? display(entry.row.figures, *figure) : "  " + display_status(entry.row));
    case Qt::TextAlignmentRole:
        return static_cast<int>((figure != nullptr ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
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
    const FigureColumn* figure = figure_in(section);
    if (role == Qt::TextAlignmentRole) {
        return static_cast<int>((figure != nullptr ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    }
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    if (figure != nullptr) {
        return qt(figure->title);
    }
    return section == 0 ? qt("test") : qt("  status");
}

Qt::ItemFlags RowModel::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index) | (index.column() == 0 ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
}

bool RowModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::CheckStateRole || index.column() != 0) {
        return false;
    }
    ticks_[entries_.begin()[index.row()].id] = value.toInt() == Qt::Checked;
    announce_ticks();
    return true;
}

} // namespace threadlat::gui
