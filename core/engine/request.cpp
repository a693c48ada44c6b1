#include "core/engine/request.h"

#include "core/harness/op_windows.h"
#include "core/text/errors.h"
#include "core/text/words.h"
#include "platform/process.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

constexpr Nanoseconds least_time = 100us;
constexpr Nanoseconds most_time = 24h;
constexpr Nanoseconds least_threshold = 100ns;
constexpr Nanoseconds most_threshold = 1s;

constexpr std::size_t longest_label = 1000;

std::optional<std::uint32_t> parse_parallel(const std::string& option, const std::string& text) {
    if (lower_case(trim(text)) == "auto") {
        return std::nullopt;
    }
    constexpr std::uint64_t most = std::numeric_limits<std::uint32_t>::max();
    try {
        return static_cast<std::uint32_t>(parse_count(option, text, 1, most));
    } catch (const UsageError&) {
        throw OptionError(option,
                          fmt::format("{} is neither auto nor a whole number from 1 to {}", in_quotes(text), most));
    }
}

void apply(Request& request, const std::string& name, const std::string& text) {
    if (name == options::preset) {
        request.choices.preset = static_cast<Preset>(parse_choice(name, text, preset_names));
    } else if (name == options::samples) {
        request.samples = parse_count(name, text, 1, most_samples);
    } else if (name == options::time) {
        request.time = parse_duration(name, text, least_time, most_time);
    } else if (name == options::cpus) {
        request.cpus = parse_cpu_ranges(name, text);
        request.choices.names_cpus = true;
    } else if (name == options::parallel) {
        request.choices.parallel = parse_parallel(name, text);
    } else if (name == options::threshold) {
        request.threshold = parse_duration(name, text, least_threshold, most_threshold);
    } else if (name == options::repeat) {
        request.repeat = static_cast<std::uint32_t>(parse_count(name, text, 1, most_repeats));
    } else if (name == options::label && (!is_valid_utf8(text) || text.size() > longest_label)) {
        throw OptionError("label",
                          fmt::format("{} is not UTF-8 text of at most {} bytes", in_quotes(text), longest_label));
    }
}

std::vector<SweepValue> values_of(const Sweep& sweep, const Facts& options) {
    if (const auto typed = options.find(std::string(sweep.option)); typed != options.end()) {
        return parse_sweep(sweep, typed->second);
    }
    return sweep.defaults.empty() ? std::vector<SweepValue>{} : parse_sweep(sweep, sweep.defaults);
}

std::vector<std::string_view> scenario_ids(const Catalogue& catalogue) {
    std::vector<std::string_view> ids;
    std::ranges::transform(catalogue.recipes(), std::back_inserter(ids), &Recipe::id);
    return ids;
}

const Recipe* recipe_in(const Facts& options, const Catalogue& catalogue) {
    const auto typed = options.find(std::string(options::scenario));
    if (typed == options.end()) {
        return nullptr;
    }
    return &catalogue.recipes()[parse_choice("scenario", typed->second, scenario_ids(catalogue))];
}

ScenarioContext context_of(const Facts& typed, const Catalogue& catalogue, std::size_t cpus) {
    return {.tests = catalogue.test_list(),
            .typed = typed,
            .cpus = cpus,
            .convoy_time = convoy_time(),
            .sharing_time = sharing_time(),
            .deepest_residency = os_traits().deepest_residency};
}

Facts overridden(Facts own, const Facts& typed) {
    // Any of these sets the budget, which the scenario's own would otherwise override or cut short.
    for (const std::string_view budget : {options::preset, options::samples, options::time}) {
        if (typed.contains(std::string(budget))) {
            own.erase(std::string(options::time));
            own.erase(std::string(options::samples));
        }
    }
    for (const auto& [name, text] : typed) {
        own[name] = text;
    }
    return own;
}

OptionHelp help_for(const Sweep& sweep) {
    std::string help(sweep.help);
    if (!sweep.words.empty()) {
        help += fmt::format(": {}", fmt::join(sweep.words, ", "));
    }
    return {.name = sweep.option, .value = sweep.example, .help = help, .by_default = std::string(sweep.defaults)};
}

} // namespace

std::vector<OptionHelp> run_options(const Catalogue& catalogue) {
    std::vector<OptionHelp> all{
        {options::scenario, "NAME",
         fmt::format("A question to answer: {}. Other options override its own",
                     fmt::join(scenario_ids(catalogue), ", "))},
        {options::tests, "A,B", "Ids, suites, globs or all", catalogue.default_selection()},
        {options::preset, "NAME", "How many samples to take: quick, standard (5 times as many) or thorough (20 times)",
         "quick"},
        {options::samples, "N", "Samples of each measurement, overriding the preset"},
        {options::time, "200ms", "Time for each measurement, overriding the preset"},
        {options::cpus, "0-3,8", "The CPUs to use, by the OS's numbers", "those inherited"},
    };
    for (const Sweep* sweep : catalogue.sweeps()) {
        all.push_back(help_for(*sweep));
    }
    all.push_back({options::threshold, "10us", "The shortest gap that counts as a stall", "10us"});
    all.push_back({options::parallel, "N|auto", "How many pairs of a map to measure at once", "1"});
    all.push_back({options::repeat, "N", "How many runs to make, each in a fresh process", "1"});
    all.push_back({options::label, "TEXT", "A name for the run"});
    return all;
}

Request parse_request(const Facts& options, const Catalogue& catalogue) {
    Request request{.catalogue = &catalogue, .options = options};
    const auto typed = options.find(std::string(options::tests));
    const std::string selection = typed == options.end() ? catalogue.default_selection() : typed->second;
    for (const std::string& id : select_ids(selection, catalogue.test_list().ids())) {
        request.tests.push_back(catalogue.find_test(id));
        const Suite* suite = catalogue.find_suite(suite_of(id));
        if (request.suites.empty() || request.suites.back() != suite) {
            request.suites.push_back(suite);
        }
    }
    for (const auto& [name, text] : options) {
        apply(request, name, text);
    }
    for (const Sweep* sweep : catalogue.sweeps()) {
        request.choices.sweeps[sweep->option] = values_of(*sweep, options);
    }
    if (const Recipe* recipe = recipe_in(options, catalogue)) {
        request.recipe = *recipe;
    } else if (!catalogue.recipes().empty()) {
        request.recipe = catalogue.recipes().front();
    }
    request.choices.largest_map = request.recipe.largest_map;
    return request;
}

std::vector<Request> parts_of(const Request& request, const RunCpus& cpus) {
    std::vector<Request> parts{request}; // The first keeps the tests that no part has.
    if (request.recipe.parts == nullptr) {
        return parts;
    }
    ScenarioContext context = context_of(request.options, *request.catalogue, cpus.compact().size());
    context.widest_team = cpus.widest_team().size();
    context.cores_in_an_l3 = cpus.cores_in_first_l3();
    for (const ScenarioPart& own : request.recipe.parts(context)) {
        Facts options = overridden(own.options, request.options);
        for (const auto& [name, text] : own.settled) {
            options[name] = text;
        }
        options[std::string(options::tests)] = own.tests;
        Request part = parse_request(options, *request.catalogue);
        part.only_metric = own.only_metric;
        part.least_slices = own.least_slices;
        part.warm_up_rounds = own.warm_up_rounds;
        part.choices.crowds = own.crowds;
        std::erase_if(part.tests,
                      [&request](const Test* test) { return std::ranges::count(request.tests, test) == 0; });
        std::erase_if(parts.front().tests,
                      [&part](const Test* test) { return std::ranges::count(part.tests, test) != 0; });
        parts.push_back(std::move(part));
    }
    return parts;
}

Facts with_scenario(const Facts& typed, const Catalogue& catalogue, std::size_t cpus) {
    const Recipe* recipe = recipe_in(typed, catalogue);
    if (recipe == nullptr) {
        return typed;
    }
    Facts all = overridden(recipe->options(context_of(typed, catalogue, cpus)), typed);
    all[std::string(options::scenario)] = recipe->id;
    return all;
}

Facts typed_options_of(const RunHeader& header, const Catalogue& catalogue) {
    Facts question = header.options;
    std::erase_if(question, [](const auto& option) {
        return option.first != options::scenario && option.first != options::cpus;
    });
    const Facts usual = with_scenario(question, catalogue, header.cpus.size());
    Facts typed = question;
    for (const OptionHelp& option : run_options(catalogue)) {
        if (const std::string text = fact_in(header.options, option.name);
            text != fact_in(usual, option.name) && !text.empty()) {
            typed.emplace(option.name, text);
        }
    }
    return typed;
}

std::string as_command(const Facts& options, const Catalogue& catalogue) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,-_";
    std::string command = "threadlat --batch";
    for (const OptionHelp& option : run_options(catalogue)) {
        if (const auto found = options.find(std::string(option.name)); found != options.end()) {
            const std::string& text = found->second;
            const bool needs_quotes = text.empty() || text.find_first_not_of(plain) != std::string::npos;
            command += fmt::format(" --{}{}{}", option.name, text.starts_with('-') ? '=' : ' ',
                                   needs_quotes ? platform::shell_quote(text) : text);
        }
    }
    return command;
}

} // namespace threadlat
