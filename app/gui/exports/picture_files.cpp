#include "app/gui/exports/picture_files.h"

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
    Sheet(std::vector<Picture> pictures, const Framing& framing) : abreast_(pictures.size() > 2 ? 2 : 1) {
        const int column_width = std::ranges::max(pictures, {}, &Picture::width).width;
        natural_.setWidth(column_width * static_cast<int>(abreast_));
        if (pictures.size() == 1 && !framing.title.isEmpty()) {
            retitle(pictures.front(), framing.title);
        } else if (!framing.title.isEmpty()) {
            heading_ = framed({.title = framing.title, .width = natural_.width()});
        }
        natural_.setHeight(heading_.height);
        for (std::size_t index = 0; index < pictures.size(); ++index) {
            if (index % abreast_ == 0) {
                rows_.emplace_back();
            }
            rows_.back().push_back(framed(pictures[index]));
        }
        for (const std::vector<Drawing>& row : rows_) {
            natural_.rheight() += height_of(row);
        }
    }

    [[nodiscard]] QSize natural_size() const { return natural_; }

    /// Enlarged as far as fits, and then stretched to fill the rest.
    void paint(QPaintDevice& device, QSize size) const {
        const double scale = std::min(static_cast<double>(size.width()) / natural_.width(),
                                      static_cast<double>(size.height()) / natural_.height());
        const QSize room = size / scale;
        const int spare_height = (room.height() - natural_.height()) / static_cast<int>(rows_.size());
        QPainter painter(&device);
        painter.fillRect(QRect({}, size), QApplication::palette().base());
        painter.scale(scale, scale);
        if (!heading_.empty()) {
            heading_.paint(painter, {0, 0, room.width(), heading_.height});
        }
        int top = heading_.height;
        for (const std::vector<Drawing>& row : rows_) {
            QRect area(0, top, room.width() / static_cast<int>(row.size()), height_of(row) + spare_height);
            for (const Drawing& drawing : row) {
                drawing.paint(painter, area);
                area.translate(area.width(), 0);
            }
            top += area.height();
        }
    }

private:
    static int height_of(const std::vector<Drawing>& row) {
        return std::ranges::max_element(row, {}, &Drawing::height)->height;
    }

    /// The old title says what is drawn, so it moves to the line below.
    static void retitle(Picture& picture, const QString& title) {
        const QString old = std::exchange(picture.title, title);
        picture.machine = picture.machine.isEmpty() ? old : old + QStringLiteral(" · ") + picture.machine;
    }

    std::size_t abreast_;
    Drawing heading_;
    std::vector<std::vector<Drawing>> rows_;
    QSize natural_;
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
    OutputFile file(path);
    file.write({bytes.data(), static_cast<std::size_t>(bytes.size())});
    file.commit();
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
