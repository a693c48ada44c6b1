#pragma once

#include "app/gui/pages/page.h"
#include "app/gui/plots/drawing_view.h"

class QTextBrowser;

namespace threadlat::gui {

/// Every finding and warning with its remedy, and the cost ladder.
class NotesPage : public Page {
    Q_OBJECT

public:
    NotesPage();

    [[nodiscard]] std::optional<Picture> picture() const override;
    [[nodiscard]] QString text() const override;

protected:
    void refresh() override;

private:
    QTextBrowser* text_;
    QString html_;
    QLabel* ladder_title_;
    DrawingView* ladder_;
};

} // namespace threadlat::gui
