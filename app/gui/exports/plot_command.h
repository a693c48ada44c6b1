#pragma once

#include "app/gui/data/document.h"

namespace threadlat::gui {

/// Named by its label, or else by its file. Throws std::runtime_error.
std::shared_ptr<Document> open_document(const QString& path, const std::optional<Topology>& topology = std::nullopt);

/// What `threadlat plot` does. Throws UsageError or std::runtime_error.
void plot_files(const QStringList& files, const QString& tests, const QString& topology_file, const QString& output);

} // namespace threadlat::gui
