#pragma once

#include "app/gui/exports/formats.h"

class QSettings;

namespace threadlat::gui {

/// These remember the folder, and are empty if the user cancels.
QStringList ask_for_files_to_open(QWidget* parent, QSettings& settings);
QString ask_for_topology(QWidget* parent, QSettings& settings);
QString ask_for_file_to_write(QWidget* parent, QSettings& settings, const WindowExport& format, const QString& stem);

/// The title and the credit of pictures. They stay as they were if the user cancels.
void ask_for_framing(QWidget* parent, Framing& framing);

/// A file's name without its ending, from the runs' names, which every system allows.
QString suggested_stem(const Shown& shown);

} // namespace threadlat::gui
