#include "core/harness/catalogue.h"

#include "core/text/words.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <functional>

namespace threadlat {
namespace {

constexpr std::size_t longest_name = 40;

/// --tests and a CSV are read in lower case, and commas, stars and dots have meanings there.
bool is_good_name(std::string_view name) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz0123456789-_";
    return !name.empty() && name.size() <= longest_name && name.find_first_not_of(letters) == std::string_view::npos;
}

} // namespace

Catalogue::Catalogue(std::vector<Suite> suites, std::vector<Recipe> recipes)
    : suites_(std::move(suites)), recipes_(std::move(recipes)), sweeps_(sweeps::stock.begin(), sweeps::stock.end()) {
    for (const Suite& suite : suites_) {
        for (const Test& test : suite.tests) {
            add_test(suite, test);
        }
        for (const Sweep* sweep : suite.sweeps) {
            add_sweep(*sweep);
        }
    }
    std::vector<TestInfo> infos;
    std::ranges::transform(tests_, std::back_inserter(infos), &Test::info);
    test_list_ = TestList(std::move(infos));
}

void Catalogue::add_test(const Suite& suite, const Test& test) {
    const std::string prefix = fmt::format("{}.", suite.id);
    if (!test.id.starts_with(prefix) || !is_good_name(std::string_view(test.id).substr(prefix.size()))) {
        throw std::invalid_argument(fmt::format("the test {} has a bad name. After {} it takes 1 to {} lower-case "
                                                "letters, digits, hyphens and underscores",
                                                in_quotes(test.id), in_quotes(prefix), longest_name));
    }
    if (find_test(test.id) != nullptr) {
        throw std::invalid_argument(
            fmt::format("two tests are called {}. Give the new one another name", in_quotes(test.id)));
    }
    tests_.push_back(&test);
}

void Catalogue::add_sweep(const Sweep& sweep) {
    if (std::ranges::count(sweeps_, &sweep) != 0) {
        return;
    }
    const auto from_column = sweep_in_column(sweep.column);
    const bool is_duration = sweep.unit == Sweep::Unit::duration;
    const bool column_fits = from_column && from_column->option == sweep.option &&
                             (from_column->unit == Sweep::Unit::duration) == is_duration;
    if (!column_fits) {
        throw std::invalid_argument(fmt::format("the sweep --{0} needs the column {1}{0}{2}", sweep.option,
                                                own_sweep_prefix, is_duration ? "_ns" : ""));
    }
    if (std::ranges::count(sweeps_, sweep.option, &Sweep::option) != 0) {
        throw std::invalid_argument(fmt::format("two sweeps are called --{}", sweep.option));
    }
    if (sweep.least < 0 || sweep.most > std::numeric_limits<int>::max()) { // As far as the readers take.
        throw std::invalid_argument(fmt::format("the sweep --{} must stay within 0 to 2^31 - 1", sweep.option));
    }
    sweeps_.push_back(&sweep);
}

const Suite* Catalogue::find_suite(std::string_view id) const {
    const auto found = std::ranges::find(suites_, id, &Suite::id);
    return found == suites_.end() ? nullptr : &*found;
}

const Test* Catalogue::find_test(std::string_view id) const {
    const auto found = std::ranges::find(tests_, id, &Test::id);
    return found == tests_.end() ? nullptr : *found;
}

std::string_view Catalogue::title_of(std::string_view suite) const {
    const Suite* known = find_suite(suite);
    return known != nullptr ? known->title : suite;
}

std::string Catalogue::selection_of(const std::function<bool(const Test&)>& is_chosen) const {
    std::vector<std::string_view> words;
    for (const Suite& suite : suites_) {
        if (std::ranges::all_of(suite.tests, is_chosen)) {
            words.push_back(suite.id);
            continue;
        }
        for (const Test& test : suite.tests) {
            if (is_chosen(test)) {
                words.emplace_back(test.id);
            }
        }
    }
    return fmt::format("{}", fmt::join(words, ","));
}

} // namespace threadlat
