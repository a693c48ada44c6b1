#pragma once

#include <QApplication>
#include <QPainter>
#include <functional>
#include <memory>
#include <vector>

namespace threadlat::gui {

/// The part of a drawing's data that is in view, in shares of the whole.
struct Zoom {
    double size = 1;
    QPointF corner{};
};

/// What is under the pointer.
struct Readout {
    struct Line {
        QString text;
        QColor swatch{};
    };

    std::vector<Line> lines{};
    QRectF outline{};          ///< Of the thing. With no width, it is a line.
    std::vector<int> target{}; ///< What a click there picks, as the drawing counts things. Empty for nothing.
};

/// A drawing's answer to the mouse and the keys. The view changes `zoom`, and painting sets `area` and `step`.
struct Explorer {
    Explorer() = default;
    Explorer(const Explorer&) = delete;
    Explorer& operator=(const Explorer&) = delete;
    virtual ~Explorer() = default;

    [[nodiscard]] virtual Readout read_out(QPointF point) const = 0;

    /// Where the point lies in the whole of the data, from 0 to 1 each way.
    [[nodiscard]] QPointF share_at(QPointF point) const {
        const QPointF inside = point - area.topLeft();
        return zoom.corner + QPointF(inside.x() / area.width(), inside.y() / area.height()) * zoom.size;
    }

    Zoom zoom;
    double least_size = 1; ///< Of the zoom.
    double overhang = 0;   ///< How far the view may go past the data to each side, as a share of it.
    QString subject;       ///< A newer drawing of the same subject keeps the zoom.
    QRectF area;           ///< Of the data, as last painted.
    QSizeF step;           ///< How far an arrow key moves the pointer. If empty, the arrows pan.
};

/// Something that paints itself, the same on the screen as in a file.
struct Drawing {
    /// The painter comes with picture_font().
    std::function<void(QPainter&, const QRect&)> paint{};
    int height = 0;        ///< At which nothing is crowded.
    int slack = 0;         ///< How much of that it can do without. One that has any also takes spare height.
    double breadth = 1;    ///< Its share of a row, where a usual drawing has 1.
    QString description{}; ///< For a screen reader.
    std::shared_ptr<Explorer> explorer{};

    [[nodiscard]] bool empty() const { return !paint; }
};

inline constexpr int usual_font_pixels = 13;

/// Without hinting, so that text breaks at the same places however far a picture is enlarged.
inline QFont picture_font(int pixels = usual_font_pixels, bool is_bold = false) {
    QFont font = QApplication::font();
    font.setPixelSize(pixels);
    font.setBold(is_bold);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

inline int wrapped_height(const QString& text, const QFont& font, int width) {
    return text.isEmpty() ? 0 : QFontMetrics(font).boundingRect({0, 0, width, 0}, Qt::TextWordWrap, text).height();
}

} // namespace threadlat::gui
