#include "app/gui/views/picture.h"

#include "app/gui/session/wording.h"
#include "app/gui/views/layout.h"

#include <algorithm>

namespace threadlat::gui {
namespace {

/// A file can hold a label of any length.
QStringList bounded(QStringList lines) {
    constexpr qsizetype most_lines = 70;
    constexpr qsizetype longest_line = 900;
    std::ranges::for_each(lines, [](QString& line) { line.truncate(longest_line); });
    return lines.mid(0, most_lines);
}

} // namespace

Drawing framed(const Picture& picture) {
    constexpr QMargins margins(picture_margin, picture_margin / 2, picture_margin, picture_margin / 2);
    const int width = picture.width - margins.left() - margins.right();
    const Drawing heading = stacked({paragraphs(bounded({picture.title}), {.pixels = 18, .is_bold = true}, width),
                                     paragraphs(bounded(picture.subject.split(u'\n')), {.strength = 0.75}, width)},
                                    1);
    Drawing whole = stacked(
        {heading, picture.drawing, paragraphs(bounded(picture.small_print), {.pixels = 11, .strength = 0.68}, width)},
        8);
    whole.height += margins.top() + margins.bottom();
    whole.paint = [paint = whole.paint, margins](QPainter& painter, const QRect& area) {
        painter.setFont(picture_font());
        paint(painter, area.marginsRemoved(margins));
    };
    return whole;
}

Picture titled(const Shown& shown, const QString& title, const QString& method, const TakesRow& is_drawn) {
    Picture picture{.title = title, .subject = qt(subject_of(shown.sources())), .small_print = {method}};
    if (shown.is_live()) {
        picture.small_print << qt("Still measuring.");
    } else {
        std::ranges::transform(small_print_of(shown.sources(), is_drawn), std::back_inserter(picture.small_print), qt);
    }
    return picture;
}

} // namespace threadlat::gui
