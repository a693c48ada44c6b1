#pragma once

#include "app/gui/pages/page.h"
#include "core/engine/machine.h"

class QAbstractButton;
class QScrollArea;
class QTextBrowser;

namespace threadlat::gui {

/// The topology as nested boxes, in which this machine's CPUs can be picked; and the recorded environment.
class MachinePage : public Page {
    Q_OBJECT

public:
    explicit MachinePage(Machine machine);

    void set_picked(const CpuList& cpus);
    [[nodiscard]] std::optional<Picture> picture() const override { return std::nullopt; }

Q_SIGNALS:
    void picked(const threadlat::CpuList& cpus);

protected:
    void refresh() override;

private:
    QWidget* boxes_for(const Topology& topology, const CpuList& cpus, std::span<const Level> levels);
    QWidget* cores_for(const Topology& topology, const CpuList& cpus);
    void pick(const CpuList& cpus, bool on);

    Machine machine_;
    CpuList picked_;
    std::optional<Topology> drawn_;
    std::map<CpuId, QAbstractButton*> buttons_;
    QLabel* hint_;
    QScrollArea* boxes_;
    QTextBrowser* facts_;
};

} // namespace threadlat::gui
