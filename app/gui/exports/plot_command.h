#pragma once

#include <QStringList>

namespace threadlat::gui {

/// What `threadlat plot` does. Throws UsageError or std::runtime_error.
void plot_files(const QStringList& files, const QString& tests, const QString& topology_file, const QString& output);

} // namespace threadlat::gui
