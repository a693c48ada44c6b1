#pragma once

#include "core/analysis/compare/comparison.h"
#include "core/harness/catalogue.h"
#include "core/questions/reports.h"

#include <QString>
#include <map>
#include <memory>

namespace threadlat::gui {

/// One set of results, finished or still arriving, with what the views derive from it.
class Document {
public:
    /// Empty and live.
    Document(const Catalogue& catalogue, QString name) : catalogue_(catalogue), name_(std::move(name)) {}
    Document(const Catalogue& catalogue, QString name, Results results);

    /// Throws std::runtime_error for a record that cannot stand where it does.
    void add(std::vector<Record> records);
    void finish();

    /// Of results that hold nothing but maps, keeps each map's matrix and lets go of the pairs, which take ten times
    /// the room. They can then be drawn, but not compared or exported.
    void keep_only_matrices();

    /// This program's tests, by which the results are ordered and explained. They may hold others too.
    [[nodiscard]] const Catalogue& catalogue() const { return catalogue_; }

    [[nodiscard]] const QString& name() const { return name_; }
    void rename(QString name) { name_ = std::move(name); }
    [[nodiscard]] bool is_live() const { return live_; }
    [[nodiscard]] const Results& results() const { return fold_.results(); }
    [[nodiscard]] const RunHeader& header() const { return overview().header(); }
    [[nodiscard]] const Topology& topology() const { return header().topology; }
    [[nodiscard]] Facts machine() const { return overview().lead().machine(); }

    /// While results arrive it has only the rows, their headlines and the warnings: the rest would not fit into the
    /// worker's rest.
    [[nodiscard]] const Overview& overview() const;
    [[nodiscard]] const std::vector<std::string>& map_tests() const { return overview().map_tests; }
    /// With no tiers while results arrive, and then with every CPU that the run will map.
    [[nodiscard]] const TieredMap& map(const std::string& test) const;

private:
    void note_pair(const Row& row);

    const Catalogue& catalogue_;
    QString name_;
    Fold fold_;
    bool live_ = true;
    mutable std::optional<Overview> overview_;
    mutable std::map<std::string, TieredMap> live_maps_;
};

/// Named by its label, or else by its file. Throws std::runtime_error.
std::shared_ptr<Document> open_document(const Catalogue& catalogue, const std::string& path,
                                        const std::optional<Topology>& topology = std::nullopt);

} // namespace threadlat::gui
