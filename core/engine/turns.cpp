#include "core/engine/turns.h"

#include "core/engine/other_program.h"
#include "core/text/errors.h"
#include "core/text/unicode.h"
#include "core/text/words.h"
#include "platform/entropy.h"
#include "platform/environment.h"
#include "platform/shell.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <random>

namespace threadlat {
namespace {

std::string_view name_of(Side side) { return side == Side::base ? "base" : "new"; }

Side other_than(Side side) { return side == Side::base ? Side::next : Side::base; }

/// With no test and no question, it is the gate. Tests that the user chose get just enough samples for a p99.
Facts with_defaults(Facts typed) {
    const auto has = [&typed](std::string_view option) { return typed.contains(std::string(option)); };
    if (!has(options::scenario) && !has(options::tests)) {
        typed.emplace(options::scenario, "gate");
    }
    if (!has(options::scenario) && !has(options::preset) && !has(options::time)) {
        typed.emplace(options::samples, "400");
    }
    typed[std::string(options::repeat)] = "1";
    return typed;
}

/// The worker pins its threads to the run's CPUs, which would undo such a wrap in silence.
void refuse_other_affinity(Side side, const RunHeader& planned, const std::vector<Record>& records) {
    const auto* worker = records.empty() ? nullptr : std::get_if<RunHeader>(records.data());
    const std::string affinity = worker != nullptr ? fact_in(worker->machine, "affinity") : "";
    if (!affinity.empty() && affinity != fact_in(planned.machine, "affinity") &&
        affinity != format_cpus(planned.cpus)) {
        throw OptionError(fmt::format("{}-wrap", name_of(side)),
                          fmt::format("it moves the worker to CPUs {}, but both sides are measured on {}. Choose those "
                                      "with --cpus. To set two choices of CPUs against each other, save a run on each, "
                                      "and use `threadlat compare`",
                                      affinity, format_cpus(planned.cpus)));
    }
}

class Turns {
public:
    Turns(const Contest& contest, const Catalogue& catalogue, const platform::Event& stop)
        : contest_(contest), catalogue_(catalogue), stop_(stop), options_(with_defaults(contest.options)) {}

    bool run() {
        const bool names_cpus = options_.contains(std::string(options::cpus));
        visits_ = names_cpus ? Visits::none : Visits::if_all_cpus_are_inherited;
        const PreparedRun as_found =
            prepare_run(options_, inspect_machine(visits_), catalogue_); // Refuses bad options.
        if (contest_.base_is_another_program && !check_plans_agree(as_found, contest_.base.program, stop_)) {
            return false;
        }
        began_ = platform::monotonic_now();
        // Of every two pairs each side leads one, and chance says which. So neither gains from going first.
        Side leader = Side::base;
        for (; pair_ < contest_.most_pairs && (pair_ % 2 == 1 || has_time_for_two_pairs()); ++pair_) {
            leader = pair_ % 2 == 1 || random_() % 2 == 0 ? other_than(leader) : leader;
            const std::uint64_t seed = random_(); // Both of a pair take their slices in the same order.
            if (!measure(leader, seed) || !measure(other_than(leader), seed)) {
                return false;
            }
        }
        return true;
    }

    /// Nothing stops this but its time limit.
    void return_to_base() {
        if (has_switched_) {
            const platform::Event never;
            run_prepare(Side::base, never);
        }
    }

private:
    [[nodiscard]] const Contender& contender(Side side) const {
        return side == Side::base ? contest_.base : contest_.next;
    }
    [[nodiscard]] Nanoseconds elapsed() const { return platform::monotonic_now() - began_; }

    [[nodiscard]] bool has_time_for_two_pairs() const {
        return pair_ == 0 || !contest_.duration || elapsed() + (2 * elapsed() / pair_) <= *contest_.duration;
    }

    /// False if it was stopped.
    bool run_prepare(Side side, const platform::Event& stop) {
        has_switched_ = true;
        const platform::ShellOutcome outcome =
            platform::run_in_shell(contender(side).prepare.value(), longest_prepare, stop);
        if (outcome.ending == platform::ShellOutcome::Ending::failed ||
            outcome.ending == platform::ShellOutcome::Ending::hung) {
            const std::string how =
                outcome.ending == platform::ShellOutcome::Ending::hung
                    ? fmt::format("had not ended after {}, and was stopped", format_wait(longest_prepare))
                    : "ended with " + outcome.status;
            const std::string said = printable(fmt::format("{}", fmt::join(split(trim(outcome.output), '\n'), " / ")));
            throw std::runtime_error(
                fmt::format("--{}-prepare {}{}", name_of(side), how, said.empty() ? "" : ": " + said));
        }
        return outcome.ending == platform::ShellOutcome::Ending::succeeded;
    }

    /// Looks at the machine the first time that it is switched to this side, so that each side records its own
    /// settings.
    PreparedRun& run_of(Side side) {
        if (!runs_.contains(side)) {
            PreparedRun run = prepare_run(options_, inspect_machine(visits_), catalogue_);
            run.header.label += fmt::format("{}{}", run.header.label.empty() ? "" : ", ", name_of(side));
            run.keeps_disturbed_slices = true;
            runs_.emplace(side, std::move(run));
        }
        return runs_.at(side);
    }

    [[nodiscard]] Progress progress_from(Progress of_run) const {
        of_run.share = static_cast<double>(pair_) / contest_.most_pairs;
        of_run.left =
            pair_ == 0 ? contest_.duration.value_or(of_run.left) : elapsed() / pair_ * (contest_.most_pairs - pair_);
        return contest_.duration ? against_limit(of_run, elapsed(), *contest_.duration) : of_run;
    }

    bool measure(Side side, std::uint64_t seed) {
        const Contender& own = contender(side);
        if (own.prepare && std::exchange(present_, side) != side && !run_prepare(side, stop_)) {
            return false;
        }
        PreparedRun& run = run_of(side);
        run.header.turn = Turn{.contest = id_, .pair = pair_, .sides_are_alike = contest_.sides_are_alike()};
        bool may_go_on = true;
        const auto deliver = [&](std::vector<Record> records, const Progress& progress) {
            if (own.wrap) {
                refuse_other_affinity(side, run.header, records);
            }
            may_go_on = contest_.deliver(side, std::move(records), progress_from(progress)) && may_go_on;
            return may_go_on;
        };
        const platform::Command worker = as_worker(own.program);
        try {
            const Supervision supervision{.worker = own.wrap ? platform::wrapped_in(*own.wrap, worker) : worker,
                                          .seed = seed,
                                          .time_to_end = own.wrap ? time_for_a_wrap_to_end : std::chrono::seconds(0),
                                          .deliver = deliver};
            return supervise(run, supervision, stop_) && may_go_on;
        } catch (const UsageError&) {
            throw;
        } catch (const std::exception& error) {
            throw std::runtime_error(own.wrap ? fmt::format("under --{}-wrap: {}", name_of(side), error.what())
                                              : fmt::format("on the {} side: {}", name_of(side), error.what()));
        }
    }

    const Contest& contest_;
    const Catalogue& catalogue_;
    const platform::Event& stop_;
    Facts options_;
    Visits visits_ = Visits::none;
    std::mt19937_64 random_{platform::random_seed()};
    std::string id_ = fmt::format("{:016x}", random_());
    std::map<Side, PreparedRun> runs_;
    std::optional<Side> present_;
    bool has_switched_ = false;
    std::uint32_t pair_ = 0;
    Nanoseconds began_{};
};

} // namespace

bool take_turns(const Contest& contest, const Catalogue& catalogue, const platform::Event& stop) {
    const auto awake = platform::keep_machine_awake();
    Turns turns(contest, catalogue, stop);
    bool is_complete = false;
    std::exception_ptr failure;
    std::string first_error;
    try {
        is_complete = turns.run();
    } catch (const std::exception& error) {
        failure = std::current_exception();
        first_error = fmt::format("{}. Then ", error.what());
    }
    try {
        turns.return_to_base();
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(
            fmt::format("{}{}. The machine may not be back at the base", first_error, error.what()));
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
    return is_complete;
}

} // namespace threadlat
