#pragma once

class QWidget;

namespace threadlat::gui {

void show_about(QWidget* parent);

} // namespace threadlat::gui
