#include "core/engine/supervisor.h"

#include "core/engine/estimate.h"
#include "core/engine/program_times.h"
#include "core/engine/protocol.h"
#include "core/engine/watchdog.h"
#include "core/engine/worker_records.h"
#include "core/files/result_file.h"
#include "core/text/words.h"
#include "platform/entropy.h"
#include "platform/environment.h"
#include "platform/measuring_mark.h"
#include "platform/names.h"

#include <fmt/chrono.h>

namespace threadlat {
namespace {

using namespace std::chrono_literals;
using Wait = platform::ChildProcess::Wait;

/// Far more than a worker sends between two rests, unless it sends each sample.
constexpr std::size_t most_unread_bytes = std::size_t{32} << 20U;

/// What has befallen a request's repeats so far.
struct Incidents {
    std::uint64_t repeated_slices = 0;
    bool paused = false;
};

Notice repeats_warning(std::uint64_t count) {
    return {.code = warnings::repeated_slices,
            .text = fmt::format("Repeated {} that had been disturbed. Any figure that stayed disturbed is marked.",
                                count_of(count, "short measurement"))};
}

/// One of a request's repeats.
class Repeat {
public:
    Repeat(const PreparedRun& run, const Supervision& supervision, const platform::Event& stop, std::uint32_t number,
           Incidents& incidents)
        : run_(run), supervision_(supervision), stop_(stop), number_(number), incidents_(incidents),
          header_(run.header), orders_{.seed = supervision.seed.value_or(platform::random_seed()),
                                       .raw = supervision.raw,
                                       .began_ns = platform::monotonic_now().count()},
          plan_(make_plan(run.request, header_.topology, header_.cpus, orders_.seed)), digest_(plan_.digest()),
          estimate_(plan_, header_.cpus.size(), run.overheads) {
        header_.started = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
        plan_.jobs = std::vector<Job>(); // A large map's are a fifth of its memory, and only a recovery needs them.
    }

    bool run() {
        records_.add(header_);
        for (const Notice& warning : run_.warnings) {
            records_.add(warning);
        }
        for (const auto& [job, verdict] : plan_.skipped) {
            add_verdict(job, verdict);
        }
        while (is_under_way()) {
            watch_one_worker();
        }
        records_.read();
        const bool is_complete = state_ == State::done;
        records_.add(RunEnd{.complete = is_complete,
                            .busy_program = records_.tell_of_other_load() ? program_times_.busiest_since() : ""});
        const bool go_on = deliver();
        return is_complete && (go_on || number_ + 1 == run_.request.repeat);
    }

private:
    enum class State : std::uint8_t {
        working,
        resting, ///< The slice that was announced last has been reported.
        done,
        stopped, ///< By the user, or by a front end that can take no more.
    };

    [[nodiscard]] bool is_under_way() const { return state_ == State::working || state_ == State::resting; }

    /// Once it is over, a run stays so.
    void move_to(State next) { state_ = is_under_way() ? next : state_; }

    void watch_one_worker() {
        platform::ChildProcess worker(supervision_.worker);
        const Nanoseconds planned = orders_.first_step == 0 ? estimate_.whole() : estimate_.from(orders_.first_step);
        orders_.repeat_time_ns = run_.time_to_remeasure(planned).count();
        worker.send(encode_record(header_) + encode_orders(orders_));
        std::string received;
        std::size_t scanned = 0;
        measuring_.reset();
        start_watchdog();
        polls_.restart();
        Wait wait = Wait::data;
        while (wait != Wait::ended && watchdog_.state() == Watchdog::State::waiting && is_under_way()) {
            wait = worker.receive(received, longest_poll, stop_);
            move_to(wait == Wait::stopped ? State::stopped : state_);
            count_poll();
            std::size_t start = 0;
            for (auto end = received.find('\n', scanned); end != std::string::npos; end = received.find('\n', start)) {
                take_line(std::string_view(received).substr(start, end - start), worker);
                start = end + 1;
            }
            received.erase(0, start);
            scanned = received.size();
            if (!supervision_.raw && received.size() + records_.unread_bytes() > most_unread_bytes) {
                refuse_output();
            }
        }
        const std::string ending = worker.end(supervision_.time_to_end);
        records_.drop_unconfirmed();
        if (is_under_way()) {
            recover(wait == Wait::ended ? Watchdog::State::waiting : watchdog_.state(), ending);
            if (is_under_way() && !deliver()) { // The next worker may not start.
                state_ = State::stopped;
            }
        }
    }

    void count_poll() {
        const PollInterval poll = polls_.lap();
        watchdog_.count(poll);
        if (poll.held_pause()) {
            last_paused_ = platform::monotonic_now();
            began_ += poll.overslept() ? poll.elapsed : 0ns; // So that the time left does not grow by it.
            warn_of_pause();
        }
    }

    void warn_of_pause() {
        if (!std::exchange(incidents_.paused, true)) {
            records_.add(Notice{.code = warnings::paused,
                                .text = "The run was paused: stopped, frozen or suspended. What it was "
                                        "measuring at the time was measured again."});
        }
    }

    void take_line(std::string_view line, platform::ChildProcess& worker) {
        if (line.starts_with('{')) {
            records_.add_line(line);
            return;
        }
        records_.confirm();
        if (line == done_mark) {
            state_ = State::done;
        } else if (line == rest_mark) {
            move_to(is_under_way() && deliver() ? State::resting : State::stopped);
            worker.send("\n");
            start_watchdog();
            polls_.restart();
        } else if (line.starts_with(plan_mark)) {
            if (line.substr(plan_mark.size()) != std::to_string(digest_)) {
                refuse_plan();
            }
        } else if (line == progress_mark) {
            watchdog_.saw_progress();
        } else if (line == repeat_mark) {
            ++incidents_.repeated_slices;
        } else if (line == pause_mark) {
            warn_of_pause();
        } else if (line == overran_mark) {
            worker.send(fmt::format("{}\n", last_paused_.count()));
        } else if (!line.starts_with(step_mark)) {
            refuse_output();
        } else {
            const auto fields = split(line.substr(step_mark.size()), ' ');
            const auto number = [&fields](std::size_t i) {
                return static_cast<std::uint32_t>(to_number(fields.at(i)).value());
            };
            if (number(0) > plan_.steps.size()) {
                refuse_plan();
            }
            if (number(0) != orders_.first_step) {
                orders_.first_step = number(0);
                orders_.singly = false;
                orders_.stepped.clear();
            }
            measuring_ = Step{.first_job = number(1), .job_count = number(2)};
            move_to(State::working);
            start_watchdog();
        }
    }

    [[noreturn]] static void refuse_plan() {
        throw std::runtime_error(
            "the worker would measure another plan than this program made: it is of another release");
    }

    void start_watchdog() {
        constexpr Nanoseconds time_to_set_up = 1s;
        const bool is_in_slice = measuring_ && measuring_->job_count != 0;
        watchdog_.start(patience(), supervision_.overtime,
                        is_in_slice ? twice_the_budget() + time_to_set_up : Nanoseconds::max());
    }

    [[nodiscard]] Nanoseconds twice_the_budget() const {
        const Step& step = plan_.steps[orders_.first_step];
        return 2 * std::min(step.budget.time, longest_slice(plan_.timing_of(step))) * measuring_.value().job_count;
    }

    [[nodiscard]] Nanoseconds patience() const {
        if (!measuring_ || measuring_->job_count == 0) { // Calibrating, or in the final checks.
            return 4 * supervision_.grace + 50ms * std::ssize(header_.cpus);
        }
        return supervision_.grace + twice_the_budget() +
               plan_.timing_of(plan_.steps[orders_.first_step]).longest_silence;
    }

    /// `state` is `waiting` if the worker ended by itself.
    [[nodiscard]] Verdict verdict_for_ending(Watchdog::State state, const std::string& ending) const {
        if (state == Watchdog::State::hung) {
            return {.status = Status::failed,
                    .reason = reasons::timeout,
                    .note =
                        fmt::format("It made no progress for {}, and was ended.", format_wait(watchdog_.patience()))};
        }
        if (state == Watchdog::State::too_slow) {
            return {.status = Status::skipped,
                    .reason = reasons::too_slow,
                    .note = fmt::format(
                        "Its threads had not all had their turns after {}, and it was ended. Use fewer threads.",
                        format_wait(watchdog_.waited())),
                    .remedy = by_option(sweeps::threads.option)};
        }
        return {.status = Status::failed,
                .reason = reasons::worker_died,
                .note = fmt::format("The worker process ended with {} while it measured this.", ending)};
    }

    void recover(Watchdog::State state, const std::string& ending) {
        const bool hung = state == Watchdog::State::hung;
        if (!measuring_) {
            throw std::runtime_error(hung ? "the worker process did not answer"
                                          : "the worker process ended before it measured, with " + ending);
        }
        const Step in_flight = *measuring_;
        records_.read();
        if (in_flight.job_count == 0) {
            for (const Suite* suite : run_.request.suites) {
                if (suite->final_check != nullptr) {
                    records_.add(suite->if_final_check_is_lost);
                }
            }
            state_ = State::done;
            return;
        }
        const std::vector<Job> jobs = make_plan(run_.request, header_.topology, header_.cpus, orders_.seed).jobs;
        const std::vector<std::uint64_t>& finished = records_.finished_jobs();
        const auto is_finished = [&](std::uint32_t job) {
            return std::ranges::binary_search(finished, hash_of_job(jobs[job].key));
        };
        // The new worker must not take up again what the old one had given up.
        for (std::uint32_t job = 0; job < jobs.size(); ++job) {
            if (is_finished(job)) {
                orders_.settled.insert(job);
            }
        }
        // Whatever of this step came before the job in flight has been reported; after a rest, that job has too.
        const Step& step = plan_.steps[orders_.first_step];
        for (std::uint32_t job = step.first_job; job < in_flight.first_job; ++job) {
            orders_.stepped.insert(job);
        }
        orders_.singly = true;
        const bool is_excused = hung && watchdog_.saw_suspend();
        // One bad pair need not fail its whole block, so a map's pairs are tried again one at a time.
        const bool has_several_pairs = in_flight.job_count > 1 && jobs[in_flight.first_job].key.cpu_b;
        if ((has_several_pairs || is_excused) && state_ != State::resting) {
            return;
        }
        for (std::uint32_t job = in_flight.first_job; job < in_flight.first_job + in_flight.job_count; ++job) {
            orders_.settled.insert(job);
            if (!is_finished(job)) {
                add_verdict(jobs[job], verdict_for_ending(state, ending));
            }
        }
    }

    void add_verdict(const Job& job, const Verdict& verdict) {
        for (Slice& slice : slices_without_figures(job, verdict)) {
            records_.add(std::move(slice));
        }
    }

    bool deliver() {
        records_.read();
        using Seconds = std::chrono::duration<double>;
        // A rest follows the step that was announced last.
        const std::size_t next = orders_.first_step + (measuring_ && measuring_->job_count != 0 ? 1 : 0);
        const Seconds left = estimate_.from(next) + estimate_.whole() * (run_.request.repeat - number_ - 1);
        const double lag = estimate_.lag(next, platform::monotonic_now() - began_);
        Progress progress{.share = 1 - (left / (estimate_.whole() * run_.request.repeat)),
                          .left = std::chrono::duration_cast<Nanoseconds>(std::min<Seconds>(left * lag, longest_run))};
        if (!plan_.steps.empty()) {
            const Test& test = *plan_.steps[std::min(next, plan_.steps.size() - 1)].test;
            progress.test = test.id;
            progress.action = test.action;
        }
        return supervision_.deliver(records_.take(), progress);
    }

    const PreparedRun& run_;
    const Supervision& supervision_;
    const platform::Event& stop_;
    std::uint32_t number_;
    Incidents& incidents_;
    RunHeader header_;
    Orders orders_;
    Plan plan_;
    std::uint64_t digest_;
    Estimate estimate_;
    Watchdog watchdog_;
    PollTimer polls_;
    Nanoseconds last_paused_{};
    Nanoseconds began_ = platform::monotonic_now();
    WorkerRecords records_;
    std::optional<Step> measuring_; ///< The slice that the present worker announced last.
    ProgramTimes program_times_;
    State state_ = State::working;
};

} // namespace

std::filesystem::path stock_program() {
    if (const auto named = platform::environment_variable(command_variable)) {
        return platform::path_from_utf8(*named);
    }
    return platform::executable_path().replace_filename("threadlat" + std::string(platform::names::executable_suffix));
}

platform::Command as_worker(std::filesystem::path program) {
    return {.program = std::move(program), .arguments = {std::string(worker_flag)}};
}

Progress against_limit(Progress own, Nanoseconds elapsed, Nanoseconds limit) {
    own.share = std::min(1.0, std::max(own.share, std::chrono::duration<double>(elapsed) / limit));
    own.left = std::clamp(limit - elapsed, 0ns, own.left);
    return own;
}

bool supervise(const PreparedRun& run, const Supervision& supervision, const platform::Event& stop) {
    const auto awake = platform::keep_machine_awake();
    const platform::Handle mark = platform::mark_as_measuring();
    const Nanoseconds began = platform::monotonic_now();
    const auto elapsed = [began] { return platform::monotonic_now() - began; };
    Supervision limited = supervision;
    limited.deliver = [&](std::vector<Record> records, const Progress& progress) {
        return supervision.deliver(std::move(records),
                                   run.time_limit ? against_limit(progress, elapsed(), *run.time_limit) : progress);
    };
    const auto has_time_after = [&](std::uint32_t runs) {
        return !run.time_limit || runs == 0 || elapsed() + (elapsed() / runs) <= *run.time_limit;
    };

    Incidents incidents;
    std::uint32_t begun = 0;
    bool is_complete = true;
    for (; is_complete && begun < run.request.repeat && has_time_after(begun); ++begun) {
        is_complete = Repeat(run, limited, stop, begun, incidents).run();
    }
    std::vector<Record> last_words;
    if (incidents.repeated_slices > 0) {
        last_words.emplace_back(repeats_warning(incidents.repeated_slices));
    }
    if (!is_complete && run.request.repeat > 1) { // Each run in the file may be whole, and the set still incomplete.
        last_words.emplace_back(
            Notice{.code = warnings::incomplete,
                   .text = fmt::format("Stopped at run {} of {}: the set is incomplete.", begun, run.request.repeat)});
    }
    if (!last_words.empty()) {
        supervision.deliver(std::move(last_words), {.share = 1});
    }
    return is_complete;
}

} // namespace threadlat
