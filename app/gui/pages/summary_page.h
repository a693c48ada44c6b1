#pragma once

#include "app/gui/pages/page.h"
#include "app/gui/plots/drawing_view.h"

class QBoxLayout;

namespace threadlat::gui {

/// The card, and what to do next.
class SummaryPage : public Page {
    Q_OBJECT

public:
    SummaryPage();

    /// The very picture that is on the screen.
    [[nodiscard]] std::optional<Picture> picture() const override { return card_; }

    void set_earlier_run_check(std::function<bool()> check) { has_earlier_run_ = std::move(check); }

Q_SIGNALS:
    void question_wanted(const QString& scenario);
    /// The run that is shown, with one option changed. For two runs, both sides.
    void rerun_wanted(const threadlat::Remedy& change);
    void earlier_run_wanted();
    void first_state_wanted();
    void details_wanted();
    void plot_wanted(const threadlat::Block& plot);

protected:
    void refresh() override;

private:
    void offer_steps();
    void offer(const QString& words, const QString& tip, const std::function<void()>& step);

    DrawingView* view_;
    QBoxLayout* steps_;
    std::optional<Picture> card_;
    std::function<bool()> has_earlier_run_ = [] { return false; };
};

} // namespace threadlat::gui
