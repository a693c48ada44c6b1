#include "app/cli/library.h"

#include "app/cli/program.h"
#include "core/questions/scenario.h"
#include "core/suites/contention/suite.h"
#include "core/suites/stock_suites.h"
#include "core/text/unicode.h"
#include "platform/process.h"

#include <algorithm>
#include <span>

namespace threadlat {
namespace {

/// The loop is compiled with the user's flags, and is several times slower without optimisation.
Measure flagged_as_unoptimised(Measure measure) {
    return [inner = std::move(measure)](Bench& bench, std::span<const Job> jobs, const Budget& budget) {
        std::vector<Outcome> outcomes = inner(bench, jobs, budget);
        for (Outcome& outcome : outcomes) {
            outcome.verdict.worsen({.status = Status::suspect,
                                    .reason = reasons::unoptimised,
                                    .note = "This lock was compiled without optimisation, so it reads slower than it "
                                            "is. Build it with -DCMAKE_BUILD_TYPE=Release."});
        }
        return outcomes;
    };
}

Test test_of(const LockTest& lock) {
    Test test = contention_test(
        std::string(contention_suite_id) + "." + lock.name, lock.name, "user's lock", printable(lock.description),
        {.kind = Subject::Kind::users_lock, .make = lock.make, .has_shared_mode = lock.has_shared_mode});
    if (!lock.is_optimised) {
        test.measure = flagged_as_unoptimised(std::move(test.measure));
    }
    return test;
}

} // namespace

int run_with_locks(int argc, char** argv, const std::vector<LockTest>& locks, const char* program_folder) {
    return cli::run_command(argc, argv, [&] {
        std::vector<Suite> suites = stock_suites();
        Suite& contention = *std::ranges::find(suites, contention_suite_id, &Suite::id);
        std::ranges::transform(locks, std::back_inserter(contention.tests), test_of);
        return cli::Program{.catalogue = Catalogue(std::move(suites), all_recipes()),
                            .command = platform::executable_path(),
                            .window_folder = platform::path_from_utf8(program_folder)};
    });
}

} // namespace threadlat
