#include "app/gui/exports/plot_command.h"

#include "app/gui/exports/html.h"
#include "app/gui/exports/picture_files.h"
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
    constexpr std::array codes{
        warnings::topology_differs, warnings::several_matrices, warnings::cpus_guessed,   warnings::spare_columns,
        warnings::filled_diagonal,  warnings::other_unit,       warnings::round_trips,    warnings::torn_line,
        warnings::raw_samples,      warnings::incomplete,       warnings::mixed_machines, warnings::mixed_runs,
        warnings::repeated_runs,    warnings::no_status,        warnings::not_cpus,       warnings::cpus_reordered};
    for (const Notice& warning : measurements.warnings) {
        if (std::ranges::any_of(codes, [&warning](NoticeCode::Known code) { return warning.code == code; })) {
            platform::File::standard_error().write("warning: " + printable(with_flag(warning)) + "\n");
        }
    }
}

/// Among this program's tests and those in the files.
std::vector<std::string> selected_tests(const std::string& selection, const Shown& shown) {
    const std::vector<std::string> known = shown.front()->catalogue().test_list().ids();
    std::set<std::string> ids(known.begin(), known.end());
    ids.emplace(imported_map_test);
    for (const auto& document : shown) {
        ids.insert(document->map_tests().begin(), document->map_tests().end());
        for (const Measurement& row : document->overview().rows) {
            ids.insert(row.key.test);
        }
    }
    return select_ids(selection.empty() ? "all" : selection, {ids.begin(), ids.end()});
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
        if (!pictures_of(shown, {.takes_test = wanted.takes_test, .view = view}).empty()) {
            names.emplace_back(view.text);
        }
    }
    throw OptionError("view", fmt::format("{} has nothing to draw from these files and tests. These views have: {}",
                                          wanted.view.value().text, fmt::join(names, ", ")));
}

/// Why a test has no figures to draw; empty if it has some.
std::string lack_of(const std::string& test, const Shown& shown) {
    std::string why = "no file has it";
    for (const auto& document : shown) {
        if (std::ranges::count(document->map_tests(), test) != 0) {
            return {};
        }
        for (const Measurement& row : document->overview().rows) {
            if (row.key.test == test && row.ns() > 0) {
                return {};
            }
            if (row.key.test == test) {
                why = row.verdict.has_figures() ? "it has too few samples"
                                                : fmt::format("it is marked as {} ({})", name_of(row.verdict.status),
                                                              row.verdict.reason.text());
            }
        }
    }
    return why;
}

void warn_of_undrawn_tests(const std::vector<std::string>& named, const std::set<std::string>& drawn,
                           const Shown& shown) {
    std::map<std::string, std::vector<std::string>> by_cause;
    for (const std::string& test : named) {
        const bool stands_for_a_matrix = test == usual_map_test && drawn.contains(std::string(imported_map_test));
        if (!drawn.contains(test) && test != imported_map_test && !stands_for_a_matrix) {
            const std::string lack = lack_of(test, shown);
            by_cause[lack.empty() ? "this view has no picture of it" : lack].push_back(test);
        }
    }
    for (const auto& [cause, tests] : by_cause) {
        const std::string text = fmt::format("Not drawn, since {}: {}", cause, fmt::join(tests, ", "));
        platform::File::standard_error().write("warning: " + printable(text) + "\n");
    }
}

} // namespace

void plot_files(const PlotRequest& request, const Catalogue& catalogue) {
    constexpr std::array<std::string_view, 2> scales{"shared", "separate"};
    const bool is_report = lower_case(request.output).ends_with(".html");
    if (is_report && (request.view || request.size)) {
        throw UsageError(
            "a report has every view, each at its own size. With --view or --size, write a .png or an .svg");
    }
    const Framing framing{.title = qt(printable(request.title)),
                          .size = request.size ? std::optional(parse_size(*request.size)) : std::nullopt};
    Wanted wanted{.view = request.view ? std::optional(parse_view(*request.view)) : std::nullopt,
                  .separate_scales = request.scale && parse_choice("scale", *request.scale, scales) == 1};
    std::optional<Topology> topology;
    if (!request.topology_file.empty()) {
        topology = load_untrusted_topology(request.topology_file, stock_program());
    }
    Shown shown;
    for (const std::string& file : request.files) {
        shown.push_back(open_document(catalogue, file, topology));
        print_warnings_of_file(shown.back()->overview());
    }
    const std::vector<std::string> ids = selected_tests(request.tests, shown);
    wanted.takes_test = [&ids](const std::string& test) { return std::ranges::binary_search(ids, test); };
    const auto check_drawn = [&](const std::vector<Picture>& pictures) {
        if (!request.tests.empty() && wanted.view != views::card) { // A card always takes the whole run.
            warn_of_undrawn_tests(ids, tests_in(pictures), shown);
        }
    };
    if (is_report) {
        if (!request.tests.empty()) {
            check_drawn(pictures_of(shown, {.takes_test = wanted.takes_test, .extent = Extent::report}));
        }
        save_bytes(report_html(shown, wanted, framing.title).toUtf8(), request.output);
        return;
    }
    const auto has_more_than_a_map = [](const auto& document) { return !document->overview().rows.empty(); };
    if (!wanted.view && request.tests.empty() && std::ranges::any_of(shown, has_more_than_a_map)) {
        wanted.view = views::card;
    }
    const std::vector<Picture> pictures = pictures_of(shown, wanted);
    if (pictures.empty() && wanted.view) {
        refuse_empty_view(shown, wanted);
    }
    if (pictures.empty()) {
        throw std::runtime_error("there is nothing to draw: the selected tests have no figures in these files");
    }
    check_drawn(pictures);
    save_pictures(pictures, request.output, framing);
}

} // namespace threadlat::gui
