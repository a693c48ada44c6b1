#pragma once

#include <QApplication>
#include <QPainter>
#include <functional>
#include <memory>

namespace threadlat::gui {

/// A drawing's answer to the mouse and the keys. `area` is where it is painted.
class Explorer {
public:
    Explorer() = default;
    Explorer(const Explorer&) = delete;
    Explorer& operator=(const Explorer&) = delete;
    virtual ~Explorer() = default;

    /// What lies under `x` stays there. A factor above 1 zooms in.
    virtual void zoom(const QRect& area, double x, double factor) = 0;
    virtual void pan(const QRect& area, double pixels) = 0;
    virtual void show_all() = 0;

    /// Plain text; empty if nothing is there.
    [[nodiscard]] virtual QString describe(const QRect& area, QPointF point) const = 0;
};

/// Something that paints itself, the same on the screen as in a file.
struct Drawing {
    /// The painter comes with picture_font().
    std::function<void(QPainter&, const QRect&)> paint{};
    int height = 0;        ///< The least at which nothing is crowded.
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
