#include "app/gui/plots/theme.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleHints>
#include <QStyleOption>
#include <span>

namespace threadlat::gui {
namespace {

QColor mix(const QColor& from, const QColor& to, double share) {
    const auto between = [share](int a, int b) { return qRound(a + ((b - a) * share)); };
    return {between(from.red(), to.red()), between(from.green(), to.green()), between(from.blue(), to.blue())};
}

QColor along(std::span<const QRgb> stops, double share) {
    const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return mix(QColor(stops[stop]), QColor(stops[stop + 1]), place - static_cast<double>(stop));
}

/// The native styles ignore a palette, so this is Fusion. That outlines a check box in a darker shade of the window,
/// which on a dark palette leaves an unticked box invisible.
class LegibleStyle : public QProxyStyle {
public:
    LegibleStyle() : QProxyStyle(QStringLiteral("Fusion")) {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if ((element == PE_IndicatorItemViewItemCheck || element == PE_IndicatorCheckBox) &&
            option->palette.base().color().lightness() < 128) {
            painter->save();
            painter->setPen(faded(option->palette, 0.5));
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
            painter->restore();
        }
    }
};

bool system_is_dark() {
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    return QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark;
#else
    static const bool dark =
        QGuiApplication::palette().window().color().lightness() < 128; // As the desktop first gave it.
    return dark;
#endif
}

} // namespace

void apply_theme(Theme theme) {
    const bool dark = (system_is_dark() && theme == Theme::system) || theme == Theme::dark;
    const QColor window(dark ? 0x2b2d31 : 0xf2f2f4);
    const QColor base(dark ? 0x1e1f22 : 0xffffff);
    const QColor text(dark ? 0xe6e6e9 : 0x1c1c21);
    QPalette palette(dark ? QColor(0x3a3d43) : window, window);
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, mix(base, window, 0.5));
    palette.setColor(QPalette::Highlight, QColor(0x3d6fd1));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, QColor(dark ? 0x8ab4f8 : 0x1a5fb4));
    palette.setColor(QPalette::PlaceholderText, mix(base, text, 0.62));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, mix(window, text, 0.45));
    }
    for (const auto role : {QPalette::Light, QPalette::Midlight, QPalette::Mid, QPalette::Dark, QPalette::Shadow}) {
        palette.setColor(role, mix(window, text, 0.2)); // Frames are thin lines, and not bevels.
    }
    QApplication::setStyle(new LegibleStyle);
    QApplication::setPalette(palette);
}

QColor nth_colour(std::size_t index) {
    static constexpr std::array<QRgb, 24> colours{0x2f7ed8, 0xe8710a, 0x1fa463, 0xa557d6, 0xd93f4c, 0x8d6e63,
                                                  0xc9a400, 0x5c6bc0, 0x12a5b8, 0x7cb342, 0xd957a8, 0x78909c,
                                                  0x9c5a14, 0x6fb7f0, 0xf28b82, 0x00796b, 0x7e3fb8, 0xf0a93b,
                                                  0xad2f63, 0x8f9a27, 0x56c9a6, 0xff2d87, 0x3fb618, 0x8e7cff};
    return {colours[index % colours.size()]};
}

QColor sequential_colour(double share) {
    static constexpr std::array<QRgb, 9> stops{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                               0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
    return along(stops, share);
}

QColor diverging_colour(double share) {
    static constexpr std::array<QRgb, 5> stops{0x2166ac, 0x92c5de, 0xf2f2f2, 0xf4a582, 0xb2182b};
    return along(stops, share);
}

QColor faded(const QPalette& palette, double strength) {
    return mix(palette.base().color(), palette.text().color(), strength);
}

} // namespace threadlat::gui
