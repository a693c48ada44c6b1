#include "app/gui/pages/machine_page.h"

#include "app/gui/exports/html.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"

#include <QBoxLayout>
#include <QGroupBox>
#include <QScrollArea>
#include <QSplitter>
#include <QTextBrowser>
#include <QToolButton>
#include <set>

namespace threadlat::gui {

MachinePage::MachinePage(Machine machine)
    : machine_(std::move(machine)), picked_(machine_.inherited), hint_(plain_label()), boxes_(new QScrollArea),
      facts_(new QTextBrowser) {
    hint_->setWordWrap(true);
    boxes_->setWidgetResizable(true);
    boxes_->setAccessibleName(qt("Topology"));
    facts_->setAccessibleName(qt("Environment"));
    auto* splitter = new QSplitter;
    splitter->addWidget(boxes_);
    splitter->addWidget(facts_);
    splitter->setSizes({600, 400});
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(hint_);
    layout->addWidget(splitter, 1);
}

void MachinePage::set_picked(const CpuList& cpus) {
    picked_ = cpus;
    for (const auto& [cpu, button] : buttons_) {
        button->setChecked(button->isEnabled() && std::ranges::count(cpus, cpu) != 0);
    }
}

void MachinePage::pick(const CpuList& cpus, bool on) {
    std::set<CpuId> chosen(picked_.begin(), picked_.end());
    for (const CpuId cpu : cpus) {
        if (on) {
            chosen.insert(cpu);
        } else {
            chosen.erase(cpu);
        }
    }
    set_picked(chosen.empty() ? picked_ : CpuList(chosen.begin(), chosen.end())); // A run needs a CPU.
    Q_EMIT picked(picked_);
}

QWidget* MachinePage::cores_for(const Topology& topology, const CpuList& cpus) {
    constexpr int abreast = 8;
    const Topology part = restricted_to(topology, cpus);
    auto* widget = new QWidget;
    auto* grid = new QGridLayout(widget);
    grid->setContentsMargins({});
    grid->setSpacing(3);
    grid->setAlignment(Qt::AlignLeft | Qt::AlignTop);
    for (int place = 0; const CpuList& core : level_groups(part, Level::core, cpus)) {
        auto* frame = new QFrame;
        frame->setFrameShape(QFrame::StyledPanel);
        auto* column = new QVBoxLayout(frame);
        column->setContentsMargins(2, 2, 2, 2);
        column->setSpacing(1);
        for (std::size_t kind = 0; topology.kinds.size() > 1 && kind < topology.kinds.size(); ++kind) {
            if (std::ranges::count(topology.kinds[kind], core.front()) != 0) {
                column->addWidget(plain_label(qt(topology.kind_names[kind])), 0, Qt::AlignHCenter);
            }
        }
        for (const CpuId cpu : core) {
            auto* button = new QToolButton;
            button->setText(QString::number(cpu));
            button->setAccessibleName(qt("CPU %1").arg(cpu));
            button->setCheckable(true);
            button->setStyleSheet(QStringLiteral(
                "QToolButton:checked { background: #3d6fd1; color: white; border: 2px solid #3d6fd1; border-radius: "
                "3px; padding: 2px } QToolButton:checked:focus { border-color: #9dbcf5 }"));
            button->setMinimumWidth(fontMetrics().horizontalAdvance(QStringLiteral("00000")));
            button->setEnabled(topology == machine_.topology);
            connect(button, &QToolButton::clicked, this, [this, cpu](bool on) { pick({cpu}, on); });
            column->addWidget(buttons_[cpu] = button);
        }
        grid->addWidget(frame, place / abreast, place % abreast, Qt::AlignTop);
        ++place;
    }
    return widget;
}

// NOLINTNEXTLINE(misc-no-recursion): once for each level
QWidget* MachinePage::boxes_for(const Topology& topology, const CpuList& cpus, std::span<const Level> levels) {
    if (levels.empty()) {
        return cores_for(topology, cpus);
    }
    auto* widget = new QWidget;
    auto* layout = new QVBoxLayout(widget);
    layout->setContentsMargins({});
    CpuList loose = cpus;
    for (int number = 0; const CpuList& group : topology.groups(levels.front())) {
        CpuList inside;
        std::ranges::set_intersection(group, cpus, std::back_inserter(inside));
        if (!inside.empty()) {
            auto* box = new QGroupBox(qt(group_noun(topology, levels.front())) + u' ' + QString::number(number));
            (new QVBoxLayout(box))->addWidget(boxes_for(topology, inside, levels.subspan(1)));
            layout->addWidget(box);
            std::erase_if(loose, [&inside](CpuId cpu) { return std::ranges::binary_search(inside, cpu); });
        }
        ++number;
    }
    if (!loose.empty()) {
        layout->addWidget(boxes_for(topology, loose, levels.subspan(1)));
    }
    layout->addStretch();
    return widget;
}

void MachinePage::refresh() {
    const bool recorded = !shown().empty() && !shown().front()->topology().cpus.empty();
    const Topology& topology = recorded ? shown().front()->topology() : machine_.topology;
    hint_->setText(topology == machine_.topology
                       ? qt("This machine. The next run uses the blue CPUs; click one to leave it out.")
                       : qt("The machine that this result was measured on."));
    if (drawn_ != topology) {
        drawn_ = topology;
        buttons_.clear();
        std::vector levels{Level::package, Level::numa, Level::l3};
        if (topology.groups(Level::numa).size() <= topology.groups(Level::package).size()) {
            levels.erase(levels.begin() + 1);
        } else if (topology.groups(Level::numa).size() > topology.groups(Level::l3).size()) {
            std::swap(levels[1], levels[2]);
        }
        boxes_->setWidget(boxes_for(topology, topology.cpus, levels));
        boxes_->widget()->layout()->setContentsMargins(8, 8, 8, 8);
        set_picked(picked_);
    }
    std::vector<std::pair<QString, Facts>> machines;
    for (const auto& document : shown()) {
        machines.emplace_back(document->name(), document->machine());
    }
    facts_->setHtml(environment_html(machines.empty() ? decltype(machines){{qt("Now"), machine_.facts}} : machines));
}

} // namespace threadlat::gui
