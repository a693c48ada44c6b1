// What the window's File menu writes: its own formats, and those of core/exports/exports.h that have an ending.
#pragma once

#include "app/gui/exports/picture_files.h"

#include <QKeySequence>
#include <functional>

namespace threadlat::gui {

struct WindowExport {
    struct Source {
        Shown shown;
        QString file;                     ///< Behind the last of those; empty if it has none.
        std::function<Picture()> picture; ///< Of the present tab.
        Framing framing;
    };

    struct FileType {
        QString title;
        QString ending;
    };

    QString action;
    QKeySequence keys;
    std::vector<FileType> types;
    std::function<void(const Source&, const std::string& path)> write;
    bool has_button = false;
};

std::vector<WindowExport> window_exports();

/// In the format that the name's ending gives. Throws std::runtime_error, and leaves an older file as it was.
void export_by_ending(const WindowExport::Source& source, const QString& path);

} // namespace threadlat::gui
