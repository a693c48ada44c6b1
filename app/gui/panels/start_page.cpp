#include "app/gui/panels/start_page.h"

#include "app/gui/pages/page.h"
#include "app/gui/plots/topology_drawing.h"
#include "app/gui/session/wording.h"

#include <QBoxLayout>
#include <QStackedWidget>

#include <algorithm>

namespace threadlat::gui {
namespace {

QLabel* heading_label(const QString& text) {
    QLabel* label = plain_label(text);
    label->setFont(picture_font(usual_font_pixels + 3, true));
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return label;
}

QLabel* hint_label(const QString& text) {
    QLabel* label = plain_label(text);
    label->setWordWrap(true);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

} // namespace

StartPage::StartPage(RunForm& form, Machine machine)
    : form_(form), machine_(std::move(machine)), topology_(new DrawingView(qt("This machine's CPUs"))),
      fold_(new QPushButton(qt("Tests and &options"))) {
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    form.setAutoFillBackground(true);
    form.setBackgroundRole(QPalette::Window);
    fold_->setAccessibleName(qt("Tests and options"));
    fold_->setCheckable(true);

    auto* questions = new QWidget;
    auto* left = new QVBoxLayout(questions);
    left->setContentsMargins(0, 0, 14, 0);
    left->addWidget(heading_label(qt("What do you want to know?")));
    left->addWidget(form.questions(), 1);
    left->addWidget(
        hint_label(qt("Close any busy programs, and press Run. Or drop a result, a matrix or your own samples here.")));

    auto* cpus = new QWidget;
    auto* cpus_layout = new QVBoxLayout(cpus);
    cpus_layout->setContentsMargins({});
    cpus_layout->addWidget(topology_, 1);
    cpus_layout->addWidget(hint_label(qt("The next run uses the coloured CPUs. Click one to leave it out.")));
    auto* either = new QStackedWidget;
    either->addWidget(cpus);
    either->addWidget(&form);
    auto* inputs = new QHBoxLayout;
    inputs->addWidget(form.inputs(), 1);
    inputs->addWidget(fold_, 0, Qt::AlignBottom);
    auto* right = new QVBoxLayout;
    right->addWidget(heading_label(qt(describe(machine_.topology))));
    right->addWidget(either, 1);
    right->addLayout(inputs);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 14, 16, 12);
    layout->setSpacing(10);
    layout->addWidget(questions, 1);
    layout->addLayout(right, 1);
    connect(fold_, &QPushButton::toggled, either, [either, questions](bool is_open) {
        either->setCurrentIndex(is_open ? 1 : 0);
        questions->setHidden(is_open);
    });
    connect(topology_, &DrawingView::picked, this,
            [this](const std::vector<int>& target) { toggle_cpu(static_cast<CpuId>(target.front())); });
    set_cpus(machine_.inherited);
}

void StartPage::set_cpus(const CpuList& cpus) {
    cpus_ = cpus;
    topology_->set_drawing(topology_drawing(machine_.topology, cpus));
}

void StartPage::toggle_cpu(CpuId cpu) {
    CpuList cpus = cpus_;
    if (std::erase(cpus, cpu) == 0) {
        cpus.insert(std::ranges::lower_bound(cpus, cpu), cpu);
    }
    if (!cpus.empty()) { // A run needs a CPU.
        form_.set_option("cpus", cpus == machine_.inherited ? QString() : qt(format_cpus(cpus)));
    }
}

} // namespace threadlat::gui
