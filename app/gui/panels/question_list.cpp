#include "app/gui/panels/question_list.h"

#include "app/gui/plots/drawing.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/questions/scenario.h"

#include <QPainter>
#include <QPainterPath>
#include <QStyledItemDelegate>

namespace threadlat::gui {
namespace {

constexpr int estimate_role = Qt::UserRole;

/// In a square from 0 to 1. It shows no figures.
void paint_sketch(QPainter& painter, ViewId::Known view) {
    constexpr int parts = 4;
    constexpr double part = 1.0 / parts;
    for (int index = 0; index < parts; ++index) {
        const double from = index * part;
        const QColor colour = nth_colour(static_cast<std::size_t>(index));
        if (view == views::map) {
            for (int column = 0; column < parts; ++column) {
                painter.fillRect(QRectF(column * part, from, part, part),
                                 sequential_colour(column / 2 == index / 2 ? 0.2 : 0.85));
            }
        } else if (view == views::ranking) {
            painter.fillRect(QRectF(0, from, 1 - (0.8 * from), 0.7 * part),
                             index == 0 ? colour : faded(QApplication::palette(), 0.35));
        } else if (view == views::timeline) {
            const double height = index % 2 == 0 ? 0.35 : 1 - (from / 2);
            painter.fillRect(QRectF(from, 1 - height, part / 3, height),
                             nth_colour(index == 1 ? colours::red : colours::blue));
        } else if (index + 1 < parts) {
            QPainterPath curve({from, 1});
            curve.cubicTo({from + part, 1}, {from, 0}, {from + (2 * part), 0});
            painter.strokePath(curve, QPen(colour, 0.06));
        }
    }
}

class QuestionPainter final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {0, (3 * option.fontMetrics.height()) + 6};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        constexpr int padding = 10;
        const Scenario& scenario = all_scenarios().at(static_cast<std::size_t>(index.row()));
        const QPalette palette = QApplication::palette();
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (option.state.testAnyFlags(QStyle::State_Selected | QStyle::State_MouseOver)) {
            painter->setPen(option.state.testFlag(QStyle::State_Selected) ? QPen(palette.highlight(), 2)
                                                                          : QPen(Qt::NoPen));
            painter->setBrush(faded(palette, 0.05));
            painter->drawRoundedRect(option.rect.adjusted(1, 1, -1, -1), 6, 6);
        }
        const int side = option.rect.height() - (2 * padding);
        const QRect words = option.rect.adjusted(side + (2 * padding) + 4, padding - 3, -padding, 3 - padding);
        painter->setPen(faded(palette, 0.7));
        painter->drawText(words, Qt::AlignTop | Qt::AlignRight, index.data(estimate_role).toString());
        painter->drawText(words, Qt::AlignBottom,
                          option.fontMetrics.elidedText(qt(scenario.question), Qt::ElideRight, words.width()));
        QFont bold = option.font;
        bold.setBold(true);
        painter->setFont(bold);
        painter->setPen(palette.text().color());
        painter->drawText(words, Qt::AlignTop, qt(scenario.title));
        painter->translate(option.rect.topLeft() + QPoint(padding, padding));
        painter->scale(side, side);
        paint_sketch(*painter, scenario.picture);
        painter->restore();
    }
};

} // namespace

QuestionList::QuestionList() {
    setAccessibleName(option_title(options::scenario));
    setFrameShape(QFrame::NoFrame);
    setItemDelegate(new QuestionPainter(this));
    setMouseTracking(true);
    for (const Scenario& scenario : all_scenarios()) {
        auto* entry = new QListWidgetItem(qt(scenario.title), this);
        entry->setToolTip(qt(scenario.question));
        entry->setData(Qt::AccessibleDescriptionRole, qt(scenario.question));
    }
    setCurrentRow(0);
}

void QuestionList::set_estimate(int place, const QString& time) { item(place)->setData(estimate_role, time); }

} // namespace threadlat::gui
