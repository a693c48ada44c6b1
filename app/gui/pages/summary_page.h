#pragma once

#include "app/gui/pages/page.h"
#include "app/gui/plots/ladder.h"

class QTextBrowser;

namespace threadlat::gui {

class SummaryPage : public Page {
    Q_OBJECT

public:
    SummaryPage();

    [[nodiscard]] std::optional<Picture> picture() const override;

protected:
    void refresh() override;

private:
    QTextBrowser* text_;
    QString html_;
    QLabel* ladder_title_;
    LadderView* ladder_;
};

} // namespace threadlat::gui
