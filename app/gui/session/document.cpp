#include "app/gui/session/document.h"

#include "app/gui/session/wording.h"
#include "core/files/input.h"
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
            live_maps_.erase(pair_of);
        }
    }
}

/// Building a large map afresh for each batch would outlast the worker's rest.
void Document::note_pair(const Row& row) {
    const auto map = live_maps_.find(row.key.test);
    if (map == live_maps_.end()) {
        return;
    }
    LatencyMap& latencies = map->second.latencies;
    const auto i = latencies.position_of(row.key.cpu_a.value_or(0));
    const auto j = latencies.position_of(row.key.cpu_b.value_or(0));
    if (i && j) {
        latencies.set(*i, *j, row.figures[Figure::p50].value_or(0));
    } else {
        live_maps_.erase(map);
    }
}

void Document::finish() {
    fold_.finish();
    live_ = false;
    overview_.reset();
    live_maps_.clear();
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
        return overview().maps.at(test);
    }
    if (!live_maps_.contains(test)) {
        const CpuList& cpus = header().cpus;
        const bool maps_all = cpus.size() <= LatencyMap::most_cpus && !results().has_warning(warnings::sampled_map);
        live_maps_[test] = plain_map(overview(), test, maps_all ? cpus : CpuList{});
    }
    return live_maps_.at(test);
}

void Document::keep_only_matrices() {
    if (overview().rows.empty()) {
        for (Run& run : fold_.results().runs) {
            run.rows = {};
        }
    }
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
    static_cast<void>(document->overview()); // Fails here, and not later in a view.
    return document;
}

} // namespace threadlat::gui
