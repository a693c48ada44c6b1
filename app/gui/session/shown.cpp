#include "app/gui/session/shown.h"

#include "app/gui/session/wording.h"
#include "core/questions/small_print.h"
#include "core/report/markdown_writer.h"

namespace threadlat::gui {

Sources Shown::sources() const {
    Sources all;
    for (const auto& document : documents_) {
        all.push_back({.name = document->name().toStdString(), .overview = document->overview()});
    }
    return all;
}

QString Shown::name_at(std::size_t place) const {
    const Sources all = sources();
    return qt(name_among(all, all.at(place)));
}

const Comparison& Shown::comparison() const {
    if (!conclusions_->comparison) {
        conclusions_->comparison = compare(front()->overview(), documents_.at(1)->overview(),
                                           {.known_tests = front()->catalogue().test_list()});
    }
    return conclusions_->comparison.value();
}

std::string Shown::mark_of_first_two() const {
    return front()->header().started + "+" + documents_.at(1)->header().started;
}

Report Shown::make_report() const {
    if (size() <= 2) {
        return size() == 1 ? report_of(sources().front()) : report_of(comparison(), sources());
    }
    if (size() == 3 && fact_in(back()->header().options, returns_mark) == mark_of_first_two()) {
        return report_of_return(sources(), {.known_tests = front()->catalogue().test_list()});
    }
    return report_of(sources());
}

const Report& Shown::report() const {
    if (!conclusions_->report) {
        conclusions_->report = make_report();
    }
    return conclusions_->report.value();
}

QString card_as_text(const Shown& shown) {
    if (shown.is_live()) {
        throw std::runtime_error("This run is still measuring. Let it end, or stop it.");
    }
    return qt(markdown_of(shown.report()));
}

} // namespace threadlat::gui
