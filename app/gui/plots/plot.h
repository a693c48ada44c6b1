#pragma once

// Plain curves, which is all that the chart widget knows of results.

#include "app/gui/plots/drawing.h"
#include "app/gui/session/shown.h"
#include "core/questions/small_print.h"
#include "core/wording/plain_names.h"

#include <QColor>
#include <QList>
#include <QPointF>
#include <set>

namespace threadlat::gui {

/// What an axis's values are. Most are logarithms, taken before the chart sees them.
enum class Scale : std::uint8_t {
    time,        ///< log10 of ns
    linear_time, ///< ns
    share,       ///< 0 to 1
    tail,        ///< Nines: 1 is 90%, 2 is 99%
    sweep,       ///< log10 of a sweep's values, which the plot names
};

/// A time's place on the scale `time`.
double log_time(double ns);

struct Range {
    double low = 0;
    double high = 1;

    [[nodiscard]] double span() const { return high - low; }
    bool operator==(const Range&) const = default;
};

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
    QString x_title{};
    QString y_title{};
    QString caption{};                ///< "cumulative distribution"
    QString hint{};                   ///< How to read it.
    QString setting{};                ///< What all its rows have in common.
    std::vector<Tick> sweep_values{}; ///< In rising order.
    std::vector<Curve> curves{};
    std::vector<Band> bands{};
    std::optional<double> cpus_at{};   ///< On the x axis.
    std::optional<Range> time_range{}; ///< In ns, where the user has set it.
    QString highlighted{};             ///< The id of a curve. The others fade.
    Drawing drawing{};                 ///< For a view that is not made of curves.
    std::set<std::string> tests{};     ///< Those whose figures it draws.

    [[nodiscard]] bool empty() const { return curves.empty() && drawing.empty(); }
    [[nodiscard]] bool is_sweep() const { return x == Scale::sweep; }
};

/// A row as a view lists it.
struct Entry {
    QString id;
    QString name{};
    QColor colour{};
    Qt::PenStyle style = Qt::SolidLine;
    bool drawn = true;
    bool is_unticked = false; ///< By the user, and not for lack of room.
    std::size_t document = 0;
    Measurement row{};
};

struct RowFilter {
    std::vector<std::string> suites;
    std::vector<Metric> metrics{};
    std::optional<Setting> setting{}; ///< All if empty.
    TakesRow takes_row = takes_every_row;

    [[nodiscard]] bool takes_suite_of(const RowKey& key) const {
        return std::ranges::count(suites, key.suite()) != 0 && takes_row(key);
    }
    [[nodiscard]] bool has(const Metric& metric) const { return std::ranges::count(metrics, metric) != 0; }

    /// At any setting.
    [[nodiscard]] bool takes(const RowKey& key) const { return takes_suite_of(key) && has(key.metric); }
};

/// Draws an even spread of at most `most_tests` of the tests, each at its first settings.
std::vector<Entry> entries_of(const Shown& shown, const RowFilter& filter, std::size_t most_tests,
                              std::size_t most_settings = 4);

/// What tells the row from the others that the filter takes.
std::string name_of(const Measurement& row, const SharedSetting& shared, const RowFilter& filter);

std::vector<RowKey> keys_of(const std::vector<Entry>& entries);

std::vector<Setting> settings_in(const Shown& shown, const RowFilter& filter);

/// The setting to show first: for rows of several threads, the most that fit the CPUs; in the default run, the
/// headline's; and otherwise all.
std::optional<Setting> usual_setting(const Shown& shown, const RowFilter& filter);

/// Several documents have a colour each, and their rows differ in their dashes. Otherwise each drawn row has a colour.
void choose_colours(std::vector<Entry>& entries, const Shown& shown);

/// A few hundred points. The tail stops where the samples can no longer support it.
Curve distribution_curve(const QString& name, const QColor& colour, const Row& row, Scale y = Scale::share);

Plot distribution_plot(const std::vector<Entry>& entries, Scale y);

/// The same curves, where they are against time.
Plot with_linear_time(Plot plot);

/// Two times, as in 20ns,60ns. Throws OptionError.
Range parse_time_range(std::string_view text);

/// With its document's name, where there are several.
QString with_run(const Shown& shown, std::size_t document, const std::string& name);

} // namespace threadlat::gui
