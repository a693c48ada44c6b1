#pragma once

#include "app/gui/pages/groups_panel.h"
#include "app/gui/pages/page.h"
#include "app/gui/plots/drawing_view.h"

class QLineEdit;

namespace threadlat::gui {

/// The heatmap, and beside it the groups of cores and a distribution for each tier.
class MapPage : public Page {
    Q_OBJECT

public:
    MapPage();

    [[nodiscard]] std::optional<Picture> picture() const override;
    [[nodiscard]] QString text() const override;

protected:
    void refresh() override;

private:
    enum class View : std::uint8_t { map, groups, tiers };

    [[nodiscard]] View view() const { return static_cast<View>(view_->currentIndex()); }
    [[nodiscard]] Picture make_picture() const;
    void read_choices();
    void draw_distributions();

    MapChoice choice_;
    Shown with_map_;
    QComboBox* view_;
    QComboBox* test_;
    QComboBox* order_;
    QComboBox* mode_;
    QLineEdit* range_;
    QString range_problem_;
    QLabel* hint_;
    DrawingView* map_;
    DrawingView* distributions_;
    GroupsPanel* groups_;
    QWidget* side_;
    std::optional<std::pair<CpuId, CpuId>> picked_;
};

} // namespace threadlat::gui
