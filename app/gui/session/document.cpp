#include "app/gui/session/document.h"

#include "app/gui/session/wording.h"
#include "core/files/input.h"
#include "core/report/markdown_writer.h"
#include "core/text/words.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <algorithm>

namespace threadlat::gui {

Document::Document(const Catalogue& catalogue, QString name, Results results)
    : catalogue_(catalogue), name_(std::move(name)), live_(false) {
    fold_.results() = std::move(results);
}

void Document::add(std::vector<Record> records) {
    for (Record& record : records) {
        const auto* slice = std::get_if<Slice>(&record);
        const std::string pair_of = slice != nullptr && slice->key.is_map_pair() ? slice->key.test : "";
        const std::size_t rows_before = results().runs.empty() ? 0 : results().runs.back().rows.size();
        fold_.add(std::move(record));
        const auto& rows = results().runs.back().rows;
        if (pair_of.empty() || (overview_ && !overview_->tests.contains(pair_of))) {
            overview_.reset();
        }
        if (!pair_of.empty() && results().runs.size() == 1 && rows.size() > rows_before) {
            note_pair(rows.back());
        } else {
            maps_.erase(pair_of);
        }
    }
}

/// Building a large map afresh for each batch would outlast the worker's rest.
void Document::note_pair(const Row& row) {
    const auto map = maps_.find(row.key.test);
    if (map == maps_.end()) {
        return;
    }
    LatencyMap& latencies = map->second.latencies;
    const auto i = latencies.position_of(row.key.cpu_a.value_or(0));
    const auto j = latencies.position_of(row.key.cpu_b.value_or(0));
    if (i && j) {
        latencies.set(*i, *j, row.figures[Figure::p50].value_or(0));
    } else {
        maps_.erase(map);
    }
}

void Document::finish() {
    fold_.finish();
    live_ = false;
    overview_.reset();
    maps_.clear();
}

const Overview& Document::overview() const {
    if (!overview_) {
        const TestList& known = catalogue_.test_list();
        overview_ = live_ ? Overview(measurements_of(results(), known)) : overview_of(results(), known);
    }
    return *overview_;
}

const TieredMap& Document::map(const std::string& test) const {
    if (!live_) {
        if (const auto& first = overview().map; first && first->test == test) {
            return *first;
        }
    }
    if (!maps_.contains(test)) {
        const CpuList& cpus = header().cpus;
        const bool maps_all = cpus.size() <= LatencyMap::most_cpus && !results().has_warning(warnings::sampled_map);
        maps_[test] = live_ ? plain_map(overview(), test, maps_all ? cpus : CpuList{}) : tiered_map(overview(), test);
    }
    return maps_.at(test);
}

std::shared_ptr<Document> open_document(const Catalogue& catalogue, const std::string& path,
                                        const std::optional<Topology>& topology) {
    Results results = load_results(path);
    if (topology) {
        apply_topology(results, *topology);
    }
    const QString name =
        results.header().label.empty() ? QFileInfo(qt(path)).completeBaseName() : qt(results.header().label);
    auto document = std::make_shared<Document>(catalogue, name, std::move(results));
    for (const std::string& test : document->map_tests()) { // Fails here, and not later in a view.
        static_cast<void>(document->map(test));
    }
    return document;
}

Comparison comparison_of(const Shown& two) {
    return compare(two.at(0)->overview(), two.at(1)->overview(), {.known_tests = two[0]->catalogue().test_list()});
}

std::string mark_of_first_two(const Shown& shown) {
    return shown.at(0)->header().started + "+" + shown.at(1)->header().started;
}

Card card_for(const Shown& shown) {
    std::vector<NamedOverview> all;
    for (const auto& document : shown) {
        all.push_back({.name = document->name().toStdString(), .overview = document->overview()});
    }
    if (shown.size() <= 2) {
        return shown.size() == 1 ? card_for(all[0].overview) : card_for(comparison_of(shown), all[0], all[1]);
    }
    if (shown.size() == 3 && fact_in(shown.back()->header().options, returns_mark) == mark_of_first_two(shown)) {
        return card_for_return(all[0].overview, all[1].overview, all[2].overview,
                               {.known_tests = shown[0]->catalogue().test_list()});
    }
    return card_for(all);
}

QString card_as_text(const Shown& shown) {
    if (std::ranges::any_of(shown, &Document::is_live)) {
        throw std::runtime_error(qt("This run is still measuring. Let it end, or stop it.").toStdString());
    }
    std::vector<const Overview*> sources;
    std::ranges::transform(shown, std::back_inserter(sources),
                           [](const auto& document) { return &document->overview(); });
    return qt(markdown_of(card_for(shown), sources));
}

QString name_among(const Shown& shown, const Document& document) {
    const std::string& model = document.topology().model;
    const bool is_common =
        std::ranges::all_of(shown, [&model](const auto& other) { return other->topology().model == model; });
    const std::string name = printable(document.name().toStdString());
    return qt(is_common || model.empty() ? name : model + " · " + name);
}

QString title_of(const Shown& shown) {
    QStringList names;
    for (const auto& document : shown) {
        names << qt(printable(document->name().toStdString()));
    }
    const auto is_elsewhere = [&shown](const auto& document) {
        return document->topology() != shown.front()->topology();
    };
    const QString machine =
        shown.empty() || std::ranges::any_of(shown, is_elsewhere) ? QString() : qt(describe(shown.front()->topology()));
    const QString runs =
        names.join(shown.size() == 2 ? QCoreApplication::translate("Document", " against ") : QStringLiteral(", "));
    return machine.isEmpty() ? runs : machine + QStringLiteral(" · ") + runs;
}

} // namespace threadlat::gui
