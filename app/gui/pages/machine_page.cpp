#include "app/gui/pages/machine_page.h"

#include "app/gui/exports/html.h"
#include "app/gui/plots/topology_drawing.h"
#include "app/gui/session/wording.h"
#include "core/questions/tables.h"

#include <QBoxLayout>
#include <QSplitter>
#include <QTextBrowser>

namespace threadlat::gui {

MachinePage::MachinePage(Machine machine)
    : machine_(std::move(machine)), topology_(new DrawingView(qt("Topology"))), facts_(new QTextBrowser) {
    facts_->setAccessibleName(qt("Environment"));
    facts_->setFrameShape(QFrame::NoFrame);
    auto* splitter = new QSplitter;
    splitter->addWidget(topology_);
    splitter->addWidget(facts_);
    splitter->setSizes({680, 320});
    (new QVBoxLayout(this))->addWidget(splitter);
}

Table MachinePage::facts() const {
    return shown().empty() ? facts_table({{"Now", machine_.facts}}) : environment_of(shown());
}

std::optional<Picture> MachinePage::picture() const {
    constexpr int usual_height = 560;
    const bool is_recorded = !shown().empty() && !shown().front()->topology().cpus.empty();
    const Topology& topology = is_recorded ? shown().front()->topology() : machine_.topology;
    Picture picture{
        .title = is_recorded ? qt("The machine that was measured") : qt("This machine"),
        .subject = qt(describe(topology)),
        .small_print = {qt("A tile is a core, with a part for each of its CPUs. The grey ones were not used.")},
        .drawing = topology_drawing(topology, is_recorded && !shown().front()->header().cpus.empty()
                                                  ? shown().front()->header().cpus
                                                  : topology.cpus)};
    picture.drawing.height = picture.drawing.slack = usual_height;
    return picture;
}

QString MachinePage::text() const {
    QString text;
    for (const std::vector<std::string>& row : facts().rows) {
        QStringList cells;
        std::ranges::transform(row, std::back_inserter(cells), qt);
        text += tab_separated(cells);
    }
    return text;
}

void MachinePage::refresh() {
    topology_->set_drawing(framed(picture().value_or(Picture{})));
    facts_->setHtml(html_of({facts()}, with_control));
}

} // namespace threadlat::gui
