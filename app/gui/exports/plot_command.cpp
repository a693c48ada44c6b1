#include "app/gui/exports/plot_command.h"

#include "app/gui/exports/html.h"
#include "app/gui/exports/picture_files.h"
#include "app/gui/exports/row_choice.h"
#include "app/gui/plots/theme.h"
#include "app/gui/views/views.h"
#include "core/engine/supervisor.h"
#include "core/engine/topology_trial.h"
#include "core/files/input.h"
#include "core/text/errors.h"
#include "core/text/words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>

namespace threadlat::gui {

namespace {

/// What was wrong with a file. What was wrong with the run is in the captions and the report.
void print_warnings_of_file(const Measurements& measurements) {
    constexpr std::array codes{warnings::topology_differs, warnings::several_matrices, warnings::cpus_guessed,
                               warnings::spare_columns,    warnings::filled_diagonal,  warnings::other_unit,
                               warnings::round_trips,      warnings::torn_line,        warnings::raw_samples,
                               warnings::incomplete,       warnings::mixed_machines,   warnings::mixed_runs,
                               warnings::repeated_runs,    warnings::no_status,        warnings::not_cpus,
                               warnings::cpus_reordered,   warnings::overflows,        warnings::not_times};
    for (const Notice& warning : measurements.warnings) {
        if (std::ranges::any_of(codes, [&warning](NoticeCode::Known code) { return warning.code == code; })) {
            platform::File::standard_error().write("warning: " + printable(with_flag(warning)) + "\n");
        }
    }
}

QSize parse_size(const std::string& text) {
    constexpr QSize least(320, 200);
    constexpr int most = 8192;
    const QStringList sides = qt(text).trimmed().toLower().replace(u'×', u'x').split(u'x');
    const QSize size = sides.size() == 2 ? QSize(sides[0].toInt(), sides[1].toInt()) : QSize();
    if (size.expandedTo(least).boundedTo({most, most}) != size) {
        throw OptionError("size", fmt::format("{} is not a size from {}x{} to {}x{} pixels, as in 1200x800",
                                              in_quotes(text), least.width(), least.height(), most, most));
    }
    return size;
}

ViewId::Known parse_view(const std::string& text) {
    const std::vector<ViewId::Known> views = all_views();
    std::vector<std::string_view> names;
    std::ranges::transform(views, std::back_inserter(names), &ViewId::Known::text);
    return views[parse_choice("view", text, names)];
}

[[noreturn]] void refuse_empty_view(const Shown& shown, const Wanted& wanted) {
    std::vector<std::string> names;
    for (const ViewId::Known view : all_views()) {
        if (!pictures_of(shown, {.takes_row = wanted.takes_row, .view = view}).empty()) {
            names.emplace_back(view.text);
        }
    }
    throw OptionError("view",
                      fmt::format("{} has nothing to draw from these files and rows. These views have: {}",
                                  wanted.view.value().text, names.empty() ? "none" : listed(names, names.size())));
}

/// Why a test has no figures to draw; empty if it has some.
std::string lack_of(const std::string& test, const Shown& shown, const Wanted& wanted) {
    std::string why = "no file has it";
    for (const auto& document : shown) {
        if (std::ranges::count(document->map_tests(), test) != 0) {
            return {};
        }
        for (const Measurement& row : document->overview().rows) {
            if (row.key.test != test) {
                continue;
            }
            if (!wanted.takes_row(row.key)) {
                why = "it has no row of that metric or setting";
            } else if (row.ns() > 0) {
                return {};
            } else {
                why = row.verdict.has_figures() ? "it has too few samples"
                                                : fmt::format("it is marked as {} ({})", name_of(row.verdict.status),
                                                              row.verdict.reason.text());
            }
        }
    }
    return why;
}

void warn_of_undrawn_tests(const std::vector<std::string>& named, const std::set<std::string>& drawn,
                           const Shown& shown, const Wanted& wanted) {
    std::map<std::string, std::vector<std::string>> by_cause;
    for (const std::string& test : named) {
        const bool stands_for_a_matrix = test == usual_map_test && drawn.contains(std::string(imported_map_test));
        if (!drawn.contains(test) && test != imported_map_test && !stands_for_a_matrix) {
            const std::string lack = lack_of(test, shown, wanted);
            by_cause[lack.empty() ? "this view has no picture of it" : lack].push_back(test);
        }
    }
    for (const auto& [cause, tests] : by_cause) {
        const std::string text = fmt::format("Not drawn, since {}: {}", cause, fmt::join(tests, ", "));
        platform::File::standard_error().write("warning: " + printable(text) + "\n");
    }
}

std::optional<std::string> option_in(const PlotRequest& request, const char* name) {
    const auto found = request.options.find(name);
    return found != request.options.end() ? std::optional(found->second) : std::nullopt;
}

Shown open_files(const PlotRequest& request, const Catalogue& catalogue) {
    constexpr std::size_t most_that_are_compared = 3;
    std::optional<Topology> topology;
    if (const auto file = option_in(request, "topology")) {
        topology = load_untrusted_topology(*file, stock_program());
    }
    Shown::Documents documents;
    for (const std::string& file : request.files) {
        const std::shared_ptr<Document> document = open_document(catalogue, file, topology);
        print_warnings_of_file(document->overview());
        if (request.files.size() > most_that_are_compared && document->overview().map() != nullptr &&
            document->overview().map()->latencies.size() > 2) {
            document->keep_only_matrices();
        }
        documents.push_back(document);
    }
    return Shown(documents);
}

/// All but the rows, which depend on the files.
/// The other views draw a whole run, and must not seem to obey.
void refuse_unless_it_applies(const PlotRequest& request, const char* option, ViewId::Known view,
                              const std::vector<std::string_view>& takers) {
    if (request.options.contains(option) && std::ranges::count(takers, view.text) == 0) {
        throw OptionError(option, fmt::format("it applies only to the views {}", fmt::join(takers, ", ")));
    }
}

Wanted wanted_by(const PlotRequest& request) {
    constexpr std::array<std::string_view, 2> scales{"shared", "separate"};
    Wanted wanted{.is_one_chart = request.options.contains("metric") && request.options.contains("tests"),
                  .takes_every_setting = request.options.contains("where"),
                  .separate_scales =
                      parse_choice("scale", option_in(request, "scale").value_or("shared"), scales) == 1};
    if (const auto view = option_in(request, "view")) {
        wanted.view = parse_view(*view);
        refuse_unless_it_applies(request, "range", *wanted.view, {"cdf", "tail", "map", "groups"});
        for (const char* option : {"where", "metric"}) {
            refuse_unless_it_applies(request, option, *wanted.view, {"cdf", "tail", "ranking", "sweep"});
        }
    }
    if (const auto range = option_in(request, "range")) {
        wanted.range = parse_time_range(*range);
    }
    return wanted;
}

void choose_rows(Wanted& wanted, const PlotRequest& request, const Shown& shown,
                 const std::vector<std::string>& tests) {
    if (const auto list = option_in(request, "metric")) {
        wanted.metrics = chosen_metrics(*list, shown);
    }
    std::vector<std::string> conditions;
    for (auto [one, end] = request.options.equal_range("where"); one != end; ++one) {
        conditions.push_back(one->second);
    }
    wanted.takes_row = [tests, metrics = wanted.metrics, meets = rows_where(conditions, shown)](const RowKey& key) {
        return std::ranges::binary_search(tests, key.test) &&
               (metrics.empty() || std::ranges::count(metrics, key.metric) != 0) && meets(key);
    };
}

} // namespace

void plot_files(const PlotRequest& request, const Catalogue& catalogue) {
    const std::string output = option_in(request, "plot").value_or("");
    const auto size = option_in(request, "size");
    const Framing framing{.title = qt(printable(option_in(request, "title").value_or(""))),
                          .credit = qt(printable(option_in(request, "credit").value_or(""))),
                          .size = size ? std::optional(parse_size(*size)) : std::nullopt};
    Wanted wanted = wanted_by(request);
    wanted.extent = lower_case(output).ends_with(".html") ? Extent::report : Extent::sheet;
    if (wanted.extent == Extent::report && (wanted.view || size)) {
        throw UsageError(
            "a report has the main views, each at its own size. With --view or --size, write a .png or an .svg");
    }
    const Shown shown = open_files(request, catalogue);
    const std::string selection = option_in(request, "tests").value_or("");
    const std::vector<std::string> tests = chosen_tests(selection, shown);
    choose_rows(wanted, request, shown, tests);

    const bool chooses = !selection.empty() || !wanted.metrics.empty() || wanted.takes_every_setting || wanted.range;
    const auto has_more_than_a_map = [](const auto& document) { return !document->overview().rows.empty(); };
    if (wanted.extent == Extent::sheet && !wanted.view && !chooses && std::ranges::any_of(shown, has_more_than_a_map)) {
        wanted.view = views::card;
    }
    const std::vector<Picture> pictures = pictures_of(shown, wanted);
    if (pictures.empty() && wanted.view) {
        refuse_empty_view(shown, wanted);
    }
    if (pictures.empty()) {
        throw std::runtime_error("there is nothing to draw: the chosen rows have no figures in these files");
    }
    const bool takes_the_whole_run =
        wanted.view == views::card || wanted.view == views::overview || wanted.view == views::ladder;
    if (!selection.empty() && !takes_the_whole_run) {
        warn_of_undrawn_tests(tests, tests_in(pictures), shown, wanted);
    }
    if (wanted.extent == Extent::report) {
        save_bytes(report_html(shown, wanted, pictures, framing).toUtf8(), output);
    } else {
        save_pictures(pictures, output, framing);
    }
}

} // namespace threadlat::gui
