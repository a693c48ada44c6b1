#include "app/gui/pages/summary_page.h"

#include "app/gui/session/wording.h"
#include "app/gui/views/card.h"

#include <QBoxLayout>
#include <QPushButton>

namespace threadlat::gui {

SummaryPage::SummaryPage() : view_(new DrawingView(qt("Summary card"))), steps_(new QHBoxLayout) {
    steps_->setContentsMargins(6, 0, 6, 4);
    steps_->addStretch();
    steps_->addStrut(QPushButton(qt("Details")).sizeHint().height()); // So that the card stays put when a run ends.
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(view_);
    layout->addLayout(steps_);
    connect(view_, &DrawingView::picked, this, [this](const std::vector<int>& target) {
        Q_EMIT plot_wanted(report_on(shown()).blocks.at(static_cast<std::size_t>(target.front())));
    });
}

void SummaryPage::refresh() {
    card_ = shown().empty() ? std::nullopt : std::optional(card_of(shown()));
    view_->set_drawing(card_ ? framed(*card_) : Drawing{}, usual_picture_width);
    for (QPushButton* button : findChildren<QPushButton*>(Qt::FindDirectChildrenOnly)) {
        button->hide();
        button->deleteLater(); // Its own click may have led here.
    }
    if (card_ && !shown().is_live()) {
        offer_steps();
    }
}

void SummaryPage::offer(const QString& words, const QString& tip, const std::function<void()>& step) {
    QPushButton* button = button_for(words, this, step);
    button->setToolTip(tip);
    steps_->insertWidget(steps_->count() - 1, button);
}

void SummaryPage::offer_steps() {
    const Report& card = shown().report();
    offer(qt("Details"), qt("Every finding and warning"), [this] { Q_EMIT details_wanted(); });
    for (const std::string_view id : card.next_scenarios) {
        const Scenario& next = *find_scenario(id);
        const QString words = next.recipe.is_measured_twice ? qt("Settle it: measure before and after")
                                                            : qt("Next: %1").arg(qt(next.title));
        offer(words, qt(next.question), [this, id] { Q_EMIT question_wanted(qt(id)); });
    }
    if (shown().front()->header().cpus.empty()) { // An import does not say how it was measured.
        return;
    }
    const bool is_change = card.is_of_a_change;
    if (const Remedy remedy = card.finding.remedy; !remedy.value.empty() && card.next_scenarios.empty()) {
        const QString change =
            QStringLiteral("%1: %2").arg(option_title(remedy.option.text()), qt(remedy.value.text()));
        offer(is_change ? qt("Settle it: measure both again") : qt("Measure again with %1").arg(change),
              change.toHtmlEscaped(), [this, remedy] { Q_EMIT rerun_wanted(remedy); });
    }
    if (is_change) {
        offer(qt("Measure the first state again"),
              qt("Undo your change first. This shows whether the change or drift made the difference."),
              [this] { Q_EMIT first_state_wanted(); });
    } else if (shown().size() == 1 && has_earlier_run_()) {
        offer(qt("Compare with the run before"), qt("Shows whether a change has helped"),
              [this] { Q_EMIT earlier_run_wanted(); });
    }
}

} // namespace threadlat::gui
