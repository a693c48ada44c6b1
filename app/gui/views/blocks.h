// What cards are made of. A block's height is that which it needs at its width; given more width, it needs no more.
#pragma once

#include "app/gui/views/picture.h"

namespace threadlat::gui {

inline constexpr int card_width = usual_picture_width - (2 * picture_margin);

struct Block {
    Drawing drawing;
    bool stretches = false; ///< Whether it takes a share of any spare height.
};

/// One below the other, without those that are empty.
Drawing stacked(std::vector<Block> blocks);

/// The left one has so much of the width.
Drawing side_by_side(const Drawing& left, const Drawing& right, int left_width);

/// Under a small heading. Empty if the drawing is.
Drawing headed(const QString& heading, const Drawing& drawing, int width = card_width);

/// Small print.
Drawing footnote(const QString& text, int width = card_width);

Drawing bullets(const QStringList& sentences);

/// The decision in large words and its reason, beside a coloured rule.
Drawing decision_box(const Card& card);

/// The card's charts, in two columns if there are many, and then its table.
Drawing charts_of(const Card& card);

/// The first few of the card's other decisions.
Drawing other_decisions_of(const Card& card);

struct Tile {
    QString title;
    QString figure;
    QString remark{};
    QString meaning{};
    bool is_doubtful = false;
    bool is_chosen = false;
};

Drawing tiles(const std::vector<Tile>& all);

/// Maps of the usual test, or the first that the documents have. Empty if there is none with over two CPUs.
Drawing small_heatmaps(const Shown& shown, int height);

} // namespace threadlat::gui
