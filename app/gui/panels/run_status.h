#pragma once

#include "app/gui/session/run_session.h"

#include <QLabel>

namespace threadlat::gui {

/// Says what a session is doing.
class RunStatus : public QLabel {
    Q_OBJECT

public:
    explicit RunStatus(const RunSession& session);
};

} // namespace threadlat::gui
