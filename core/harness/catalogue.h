#pragma once

#include "core/harness/suite.h"
#include "core/model/recipe.h"
#include "core/model/test_list.h"

#include <functional>

namespace threadlat {

/// A program's suites, and the recipes of its scenarios. Its `main` makes this, and passes it down. Requests and plans
/// point into it.
class Catalogue {
public:
    /// Throws std::invalid_argument for a test or a sweep that files or options could not tell from another.
    explicit Catalogue(std::vector<Suite> suites, std::vector<Recipe> recipes = {});
    Catalogue(const Catalogue&) = delete;
    Catalogue& operator=(const Catalogue&) = delete;
    Catalogue(Catalogue&&) = default; // The tests stay where they are.
    Catalogue& operator=(Catalogue&&) = default;
    ~Catalogue() = default;

    [[nodiscard]] const std::vector<Suite>& suites() const { return suites_; }
    [[nodiscard]] const std::vector<const Test*>& tests() const { return tests_; }
    [[nodiscard]] const TestList& test_list() const { return test_list_; }

    /// The first is that of a run which names no scenario.
    [[nodiscard]] const std::vector<Recipe>& recipes() const { return recipes_; }

    /// The stock ones, then the suites' own.
    [[nodiscard]] const std::vector<const Sweep*>& sweeps() const { return sweeps_; }

    /// Null for one that this program does not have.
    [[nodiscard]] const Suite* find_suite(std::string_view id) const;
    [[nodiscard]] const Test* find_test(std::string_view id) const;

    /// Its title; or its id, if it is unknown.
    [[nodiscard]] std::string_view title_of(std::string_view suite) const;

    /// These tests as --tests takes them, with a suite's id in place of all its tests.
    [[nodiscard]] std::string selection_of(const std::function<bool(const Test&)>& is_chosen) const;
    [[nodiscard]] std::string default_selection() const { return selection_of(&Test::in_default_run); }

private:
    void add_test(const Suite& suite, const Test& test);
    void add_sweep(const Sweep& sweep);

    std::vector<Suite> suites_;
    std::vector<Recipe> recipes_;
    std::vector<const Test*> tests_;
    std::vector<const Sweep*> sweeps_;
    TestList test_list_;
};

} // namespace threadlat
