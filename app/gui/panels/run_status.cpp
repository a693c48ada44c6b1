#include "app/gui/panels/run_status.h"

#include "app/gui/session/wording.h"

#include <array>

namespace threadlat::gui {

RunStatus::RunStatus(const RunSession& session) {
    setObjectName(QStringLiteral("status"));
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(&session, &RunSession::started, this, [this] { setText(qt("Waiting for the first results")); });
    connect(&session, &RunSession::grew, this, [this](const std::optional<Progress>& progress) {
        setText(progress ? qt("Measuring %1 · about %2 left").arg(qt(progress->action), qt(format_wait(progress->left)))
                         : qt("Reading the stream"));
    });
    connect(&session, &RunSession::ended, this, [this](RunSession::Ending ending) {
        constexpr std::array words{"Nothing was measured.", "Stopped. What was measured is kept.", "Done."};
        setText(qt(words.at(static_cast<std::size_t>(ending))));
    });
}

} // namespace threadlat::gui
