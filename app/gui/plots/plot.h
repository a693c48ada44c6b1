#pragma once

// Plain curves, which is all that the chart widget knows of results.

#include "app/gui/plots/drawing.h"
#include "app/gui/session/document.h"

#include <QColor>
#include <QList>
#include <QPointF>
#include <set>

namespace threadlat::gui {

/// What an axis's values are. All but `share` are logarithms, taken before the chart sees them.
enum class Scale : std::uint8_t {
    time,  ///< log10 of ns
    share, ///< 0 to 1
    tail,  ///< Nines: 1 is 90%, 2 is 99%
    sweep, ///< log10 of a sweep's values, which the plot names
};

/// A time's place on the scale `time`.
double log_time(double ns);

struct Tick {
    double value = 0;
    QString label;
    bool operator==(const Tick&) const = default;
};

struct Curve {
    QString id;
    QString name;
    QColor colour;
    Qt::PenStyle style = Qt::SolidLine;
    QList<QPointF> points{};
    std::optional<double> max{}; ///< Of a distribution: its longest sample, on the x axis.
};

struct Band {
    double low = 0;
    double high = 0;
    QString name;
};

struct Plot {
    Scale x = Scale::time;
    Scale y = Scale::share;
    QString caption{};                ///< "cumulative distribution"
    QString hint{};                   ///< How to read it.
    QString setting{};                ///< What all its rows have in common.
    std::vector<Tick> sweep_values{}; ///< In rising order.
    std::vector<Curve> curves{};
    std::vector<Band> bands{};
    std::optional<double> cpus_at{}; ///< On the x axis.
    QString empty_text{};
    Drawing drawing{};             ///< For a view that is not made of curves.
    std::set<std::string> tests{}; ///< Those whose figures it draws.

    [[nodiscard]] bool empty() const { return curves.empty() && drawing.empty(); }
    [[nodiscard]] bool is_sweep() const { return x == Scale::sweep; }
};

/// Splits some rows' settings into what all have in common, and what tells them apart.
class SharedSetting {
public:
    explicit SharedSetting(const std::vector<RowKey>& keys);

    [[nodiscard]] QString text() const;
    /// The test's plain name, and what is left of the row's setting.
    [[nodiscard]] std::string name_of(const TestInfo& test, const RowKey& key) const;

private:
    RowKey shared_;
};

/// A row as a view lists it.
struct Entry {
    QString id;
    QString name{};
    QColor colour;
    Qt::PenStyle style = Qt::SolidLine;
    bool drawn = true;
    std::size_t document = 0;
    Measurement row{};
};

struct RowFilter {
    std::vector<std::string> suites;
    Metric metric{};
    std::optional<Setting> setting{}; ///< All if empty.
    std::function<bool(const std::string&)> takes_test{};
    std::optional<std::set<RowKey>> keys{}; ///< If set, only these.

    [[nodiscard]] bool takes_suite_of(const RowKey& key) const {
        return std::ranges::count(suites, key.suite()) != 0 && (!takes_test || takes_test(key.test));
    }
    /// At any setting.
    [[nodiscard]] bool takes(const RowKey& key) const {
        return takes_suite_of(key) && key.metric == metric && (!keys || keys->contains(key));
    }
};

/// Draws an even spread of at most `most_tests` of the tests.
std::vector<Entry> entries_of(const Shown& shown, const RowFilter& filter, std::size_t most_tests);

std::vector<RowKey> keys_of(const std::vector<Entry>& entries);

std::vector<Setting> settings_in(const Shown& shown, const RowFilter& filter);

/// The setting to show first: for rows of several threads, the most that fit the CPUs; in the default run, the
/// headline's; and otherwise all.
std::optional<Setting> usual_setting(const Shown& shown, const RowFilter& filter);

/// A few hundred points. The tail stops where the samples can no longer support it.
QList<QPointF> distribution_points(const Row& row, Scale y);

Plot distribution_plot(const std::vector<Entry>& entries, Scale y);

/// With its document's name, where there are several.
QString with_run(const Shown& shown, std::size_t document, const std::string& name);

} // namespace threadlat::gui
