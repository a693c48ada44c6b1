#include "app/cli/commands.h"
#include "app/cli/reports.h"
#include "app/cli/terminal.h"
#include "core/engine/topology_trial.h"
#include "core/exports/comparison_csv.h"
#include "core/exports/exports.h"
#include "core/exports/json_writer.h"
#include "core/files/csv_writer.h"
#include "core/files/input.h"
#include "core/files/output_file.h"
#include "core/report/markdown_writer.h"
#include "core/text/errors.h"
#include "core/text/words.h"
#include "core/topology/discovery.h"
#include "core/wording/advice_words.h"

#include <fmt/format.h>

namespace threadlat::cli {
namespace {

Results load_with_topology(const Program& program, const Arguments& arguments) {
    Results results = load_results(arguments.files.front());
    if (arguments.topology) {
        apply_topology(results, load_untrusted_topology(*arguments.topology, program.command));
    }
    return results;
}

Topology topology_here() {
    Discovery found = discover_topology(Visits::if_all_cpus_are_inherited);
    if (const auto variable = topology_override()) {
        print_warnings({{.code = warnings::not_this_machine,
                         .text = *variable + " is set, so this is not this machine's topology."}});
    }
    if (found.is_flat) {
        print_warnings({flat_topology_warning()});
    }
    return std::move(found.topology);
}

void require(const Export::Need& need, const Exported& from, const std::string& file) {
    if (!need.is_met(from)) {
        throw std::runtime_error(
            fmt::format("{} holds no {}; measure one with: threadlat --batch --tests {} --save FILE", file, need.what,
                        need.usual_test));
    }
}

} // namespace

int run_topology(const Program& program, const Arguments& arguments) {
    const Topology topology =
        arguments.files.empty() ? topology_here() : load_untrusted_topology(arguments.files.front(), program.command);
    print(arguments.json ? topology_json(topology) : topology_report(topology));
    return done;
}

int run_show(const Program& program, const Arguments& arguments) {
    const Results results = load_with_topology(program, arguments);
    const Exported from = to_export(results, program.catalogue.test_list());
    const Overview& overview = from.overview();
    std::vector<Notice> warnings = overview.warnings;
    for (const auto& [option, file] : arguments.exports) {
        const Export& format = export_format(option);
        if (format.need) {
            require(*format.need, from, arguments.files.front());
        }
        write_file(file, [&](const Sink& out) { format.write(from, out); });
        for (Notice& caveat : format.caveats != nullptr ? format.caveats(overview) : std::vector<Notice>{}) {
            warn_once(warnings, std::move(caveat));
        }
    }
    const std::size_t warning_lines = print_warnings(warnings);
    if (arguments.json) {
        write_file("-", [&](const Sink& out) { write_results_json(results, overview, out); });
    } else if (arguments.exports.empty()) {
        print(results_report(overview, program.catalogue,
                             {.has_details = arguments.details, .lines_used = warning_lines}));
    }
    return done;
}

CompareOptions compare_options(const Arguments& arguments, const Catalogue& catalogue) {
    CompareOptions options{.wants_verdict = arguments.fail_above.has_value(),
                           .tests = arguments.tests,
                           .known_tests = catalogue.test_list()};
    if (arguments.stat) {
        options.stat = stats.at(parse_choice("stat", *arguments.stat, stat_names));
    }
    if (arguments.fail_above) {
        // The sign is required: 0.1 could mean a tenth, or a tenth of a percent.
        const std::string_view text = trim(*arguments.fail_above);
        const auto percent = text.ends_with('%') ? to_number(trim(text.substr(0, text.size() - 1))) : std::nullopt;
        if (!percent || *percent < 0) {
            throw OptionError("fail-above",
                              fmt::format("{} is not a percentage of 0% or more, as in 10%", in_quotes(text)));
        }
        options.limit = *percent / 100;
    }
    return options;
}

int run_compare(const Program& program, const Arguments& arguments) {
    const CompareOptions options = compare_options(arguments, program.catalogue);
    const Results base = load_results(arguments.files.at(0));
    const Results next = load_results(arguments.files.at(1));
    const auto name_of = [](const Results& results, const std::string& file) {
        return results.header().label.empty() ? platform::path_to_utf8(platform::path_from_utf8(file).stem())
                                              : results.header().label;
    };
    return report_comparison(base, next,
                             {.base = name_of(base, arguments.files[0]), .next = name_of(next, arguments.files[1])},
                             options, arguments);
}

int report_comparison(const Results& base, const Results& next, const SideNames& names, const CompareOptions& options,
                      const Arguments& arguments, bool stdout_is_free) {
    Overview before(measurements_of(base, options.known_tests));
    Overview after(measurements_of(next, options.known_tests));
    const Comparison comparison = compare(before, after, options);
    if (compares_machines(comparison)) {
        before = overview_of(base, options.known_tests);
        after = overview_of(next, options.known_tests);
    }
    const Report report =
        report_of(comparison, {{.name = names.base, .overview = before}, {.name = names.next, .overview = after}});
    const std::size_t warning_lines = print_warnings(comparison.warnings);
    if (arguments.comparison_csv) {
        write_file(*arguments.comparison_csv,
                   [&comparison](const Sink& out) { write_comparison_csv(comparison, out); });
    }
    if (arguments.comparison_markdown) {
        write_file(*arguments.comparison_markdown, [&](const Sink& out) { out(markdown_of(report)); });
    }
    if (arguments.json) {
        write_file("-", [&](const Sink& out) { write_comparison_json(comparison, report, out); });
    } else if (stdout_is_free && arguments.comparison_csv != "-" && arguments.comparison_markdown != "-") {
        print(comparison_report(comparison, report, {.has_details = arguments.details, .lines_used = warning_lines}));
    }
    if (!arguments.fail_above || comparison.gate == Gate::pass) {
        return done;
    }
    return comparison.gate == Gate::regression ? regression : cannot_tell;
}

int run_advise(const Program& program, const Arguments& arguments) {
    const auto count = parse_count("count", arguments.count.value_or(""), 1, LatencyMap::most_cpus);
    const Results results = load_with_topology(program, arguments);
    const Exported from = to_export(results, program.catalogue.test_list());
    require(export_format("matrix").need.value(), from, arguments.files.front());
    const Overview& overview = from.overview();
    const Advice advice = advise(*overview.map(), overview.header(), count);
    const std::string reason = explain(advice, *overview.map(), overview.header());
    print_warnings(overview.warnings);
    print(arguments.json ? advice_json(advice, reason) : advice_report(advice, reason));
    return done;
}

} // namespace threadlat::cli
