#pragma once

#include "app/gui/pages/page.h"
#include "app/gui/plots/drawing_view.h"
#include "core/engine/machine.h"

class QTextBrowser;

namespace threadlat::gui {

/// The topology and the recorded environment of what is shown, or else of this machine.
class MachinePage : public Page {
    Q_OBJECT

public:
    explicit MachinePage(Machine machine);

    [[nodiscard]] std::optional<Picture> picture() const override;
    [[nodiscard]] QString text() const override;

protected:
    void refresh() override;

private:
    [[nodiscard]] Table facts() const;

    Machine machine_;
    DrawingView* topology_;
    QTextBrowser* facts_;
};

} // namespace threadlat::gui
