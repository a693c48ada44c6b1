// What the engine knows of a test and of its suite. docs/architecture.md shows how to add either.
#pragma once

#include "core/harness/bench.h"
#include "core/harness/planning.h"
#include "core/harness/timing.h"
#include "core/model/view_id.h"
#include "platform/names.h"

#include <functional>
#include <span>

namespace threadlat {

/// Measures one slice of each job. It is given several only if they are of one block.
using Measure = std::function<std::vector<Outcome>(Bench&, std::span<const Job>, const Budget&)>;

/// For a test whose jobs are in no blocks.
inline Measure one_job(std::function<Outcome(const Bench&, const Job&, const Budget&)> measure) {
    return [one = std::move(measure)](Bench& bench, std::span<const Job> jobs, const Budget& budget) {
        return std::vector{one(bench, jobs.front(), budget)};
    };
}

/// A test's method is raised when a change moves its numbers, which may be on one system only.
struct Methods {
    int on_linux = 1;
    int on_windows = 1;
    int more_on_arm = 0;
};

struct Test {
    std::string id{};   ///< Its suite's id, a dot and a name.
    std::string name{}; ///< In plain words, as TestInfo shows.
    std::string action{};
    std::string primitive{}; ///< The real thing behind the id on this system.
    std::string description{};
    std::vector<Metric::Known> metrics{}; ///< In the order of an outcome's series.

    /// Adds copies of a job that names only the test, one for each setting.
    void (*add_jobs)(const Job&, Planning&) = nullptr;
    Timing (*timing)(const Job&, const RunSize&) = nullptr;
    Measure measure{};

    Methods methods{};
    std::vector<Trait> traits{};
    bool in_default_run = false;
    std::vector<std::string_view> ignored_options{}; ///< Those of its suite that change nothing of this test.

    // These add to a test on its line in the suite's table.
    [[nodiscard]] Test with(Methods raised) && {
        methods = raised;
        return std::move(*this);
    }
    [[nodiscard]] Test with(Trait::Known trait) && {
        traits.emplace_back(trait);
        return std::move(*this);
    }
    [[nodiscard]] Test doing(std::string own_action) && {
        action = std::move(own_action);
        return std::move(*this);
    }

    [[nodiscard]] TestInfo info() const {
        return {.id = id,
                .name = name,
                .action = action,
                .primitive = primitive,
                .method = (platform::names::is_windows ? methods.on_windows : methods.on_linux) +
                          (platform::is_arm ? methods.more_on_arm : 0),
                .traits = traits};
    }
};

/// Looks at a suite's outcomes as they come, and may measure again at the end of the run to check them.
class FinalCheck {
public:
    FinalCheck() = default;
    FinalCheck(const FinalCheck&) = delete;
    FinalCheck& operator=(const FinalCheck&) = delete;
    virtual ~FinalCheck() = default;

    virtual void note(const Job& job, const Outcome& outcome) = 0;
    virtual std::vector<Notice> finish(Bench& bench) = 0;
};

struct Suite {
    struct Meaning {
        Metric::Known metric;
        std::string_view sentence;
    };

    std::string_view id{};
    std::string_view title{};
    std::string_view description{};
    std::vector<Meaning> metrics{}; ///< The main one first.
    std::vector<const Sweep*> sweeps{};
    std::vector<std::string_view> options{}; ///< Others that apply to it, and not to all suites.
    std::vector<ViewId::Known> views{views::ranking, views::cdf, views::tail, views::sweep};
    std::vector<Test> tests{};

    std::unique_ptr<FinalCheck> (*final_check)(std::uint64_t seed, const Layout&) = nullptr;
    Notice if_final_check_is_lost{};
};

} // namespace threadlat
