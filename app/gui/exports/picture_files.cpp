#include "app/gui/exports/picture_files.h"

#include "app/gui/views/layout.h"
#include "core/files/output_file.h"
#include "core/text/words.h"

#include <QApplication>
#include <QBuffer>
#include <QSvgGenerator>

namespace threadlat::gui {
namespace {

/// Pictures in rows, under any title that they share.
class Sheet {
public:
    Sheet(std::vector<Picture> pictures, const Framing& framing) {
        const bool is_two_abreast = pictures.size() > 2;
        width_ = std::ranges::max(pictures, {}, &Picture::width).width * (is_two_abreast ? 2 : 1);
        std::vector<Drawing> rows;
        if (pictures.size() == 1) {
            Picture& only = pictures.front();
            if (!framing.title.isEmpty()) { // The old title says what is drawn, so it moves to the line below.
                only.subject.prepend(std::exchange(only.title, framing.title) + QStringLiteral(" · "));
            }
            only.small_print << framing.credit;
        } else if (!framing.title.isEmpty()) {
            rows.push_back(framed({.title = framing.title, .width = width_}));
        }
        for (std::size_t index = 0; index < pictures.size(); index += is_two_abreast ? 2 : 1) {
            const bool has_neighbour = is_two_abreast && index + 1 < pictures.size();
            rows.push_back(has_neighbour ? in_a_grid({framed(pictures[index]), framed(pictures[index + 1])})
                                         : framed(pictures[index]));
        }
        if (pictures.size() > 1 && !framing.credit.isEmpty()) {
            rows.push_back(framed({.small_print = {framing.credit}, .width = width_}));
        }
        drawing_ = stacked(std::move(rows), 0);
    }

    [[nodiscard]] QSize natural_size() const { return {width_, drawing_.height}; }

    /// Enlarged as far as fits, and then stretched to fill the rest.
    void paint(QPaintDevice& device, QSize size) const {
        const int low = drawing_.height - (drawing_.slack / 2);
        const double scale =
            std::min(static_cast<double>(size.width()) / width_, static_cast<double>(size.height()) / low);
        QPainter painter(&device);
        painter.fillRect(QRect({}, size), QApplication::palette().base());
        painter.scale(scale, scale);
        drawing_.paint(painter, QRect({}, size / scale));
    }

private:
    Drawing drawing_;
    int width_ = 0;
};

} // namespace

QImage to_image(const std::vector<Picture>& pictures, const Framing& framing) {
    const Sheet sheet(pictures, framing);
    const double sharpness = sheet.natural_size().width() > usual_picture_width ? 1.5 : 2;
    QImage image(framing.size.value_or(sheet.natural_size() * sharpness), QImage::Format_RGB32);
    if (!image.isNull()) {
        sheet.paint(image, image.size());
    }
    return image;
}

QByteArray to_svg(const std::vector<Picture>& pictures, const Framing& framing) {
    const Sheet sheet(pictures, framing);
    const QSize size = framing.size.value_or(sheet.natural_size());
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    svg.setResolution(96);
    // Qt escapes the text that is drawn, but not these two.
    svg.setTitle(QStringLiteral("threadlat"));
    svg.setDescription(QStringLiteral("threadlat " THREADLAT_VERSION));
    sheet.paint(svg, size);
    return buffer.data();
}

void save_bytes(const QByteArray& bytes, const std::string& path) {
    write_file(path, [&bytes](const auto& out) { out({bytes.data(), static_cast<std::size_t>(bytes.size())}); });
}

void save_pictures(const std::vector<Picture>& pictures, const std::string& path, const Framing& framing) {
    if (lower_case(path).ends_with(".svg")) {
        save_bytes(to_svg(pictures, framing), path);
        return;
    }
    QBuffer buffer;
    if (!to_image(pictures, framing).save(&buffer, "PNG")) {
        throw std::runtime_error("the picture could not be made: out of memory");
    }
    save_bytes(buffer.data(), path);
}

} // namespace threadlat::gui
