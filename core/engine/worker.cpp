#include "core/engine/worker.h"

#include "core/engine/calibration.h"
#include "core/engine/exception_verdict.h"
#include "core/engine/machine.h"
#include "core/engine/protocol.h"
#include "core/engine/remeasuring.h"
#include "core/engine/self_checks.h"
#include "core/engine/watchdog.h"
#include "core/files/line_reader.h"
#include "core/files/result_file.h"
#include "core/harness/background_load.h"
#include "core/harness/host_probe.h"
#include "core/text/errors.h"
#include "platform/environment.h"
#include "platform/pause.h"
#include "platform/priority.h"
#include "platform/process.h"

#include <fmt/format.h>

namespace threadlat {
namespace {

/// The supervisor holds records until a rest. A map of side-by-side pairs makes very many in that time.
constexpr std::size_t most_records_between_rests = 4096;

/// Two real-time threads that spin on one CPU would never let each other run, nor anything else.
std::vector<Notice> drop_inherited_priority() {
    if (!platform::make_thread_ordinary()) {
        return {};
    }
    return {{.code = warnings::priority_dropped,
             .text = "threadlat was started with a real-time policy, and dropped it. Threads run at real-time "
                     "priority only where the run asks for that.",
             .remedy = by_option(sweeps::priority.option, priorities::realtime)}};
}

class Worker {
public:
    Worker(LineReader& input, const RunHeader& header, Orders orders, const Request& request)
        : input_(input), orders_(std::move(orders)),
          plan_(make_plan(request, header.topology, header.cpus, orders_.seed)),
          bench_{.layout = Layout(header.topology),
                 .cpus = header.cpus,
                 .stall_threshold = request.threshold,
                 .report_progress = [this] { report_progress(); }},
          watched_cpus_(with_siblings(header.cpus, header.topology)), remeasurer_(Nanoseconds(orders_.repeat_time_ns)),
          is_in_a_guest_(header.machine.contains("hypervisor")) {
        add(header);
        for (const Suite* suite : request.suites) {
            if (suite->final_check != nullptr) {
                final_checks_[suite->id] = suite->final_check(orders_.seed, bench_.layout);
            }
        }
    }

    void run(std::vector<Notice> warnings) {
        send(fmt::format("{}{}", plan_mark, plan_.digest()));
        platform::prepare_to_measure_on(bench_.cpus);
        static_cast<void>(platform::run_on(bench_.cpus)); // Each measuring thread confirms its own place.
        try {
            add(calibrate(bench_, warnings));
        } catch (const std::system_error&) { // No thread could start: every job would meet the same limit.
            unusable_ = verdict_for_exception();
        }
        add_all(warnings);
        rest(Nanoseconds{}); // So that a run killed from here on leaves a file that opens.
        rested_ = platform::monotonic_now();
        const platform::SystemLoad load = platform::system_load(watched_cpus_);
        for (std::size_t index = orders_.first_step; index < plan_.steps.size(); ++index) {
            run_step(index);
        }
        add_all(check_load(load, platform::system_load(watched_cpus_), watched_cpus_.size()));
        send(fmt::format("{}{} 0 0", step_mark, plan_.steps.size()));
        for (const auto& check : final_checks_) {
            add_all(check.second->finish(bench_));
        }
        send(done_mark);
    }

private:
    void add(const Record& record) {
        outgoing_ += encode_record(record, orders_.raw);
        ++unread_records_;
    }
    void add(const Slice& slice) {
        append_slice(outgoing_, slice, orders_.raw);
        ++unread_records_;
    }
    void add_all(const std::vector<Notice>& warnings) {
        for (const Notice& warning : warnings) {
            add(warning);
        }
    }
    /// Records leave with the next mark, so the supervisor knows which jobs they complete.
    void send(std::string_view mark) {
        output_.write(outgoing_.append(mark).append("\n"));
        outgoing_.clear();
        last_sent_ = platform::monotonic_now();
    }

    /// Most slices are over before the supervisor needs to hear of them.
    void report_progress() {
        if (platform::monotonic_now() - last_sent_ > longest_poll) {
            send(progress_mark);
        }
    }

    /// Until the front end has drawn, and for at least so long.
    void rest(Nanoseconds least) {
        send(rest_mark);
        platform::sleep_for(least);
        await_answer();
        unread_records_ = 0;
    }

    std::string await_answer() {
        auto line = input_.next();
        if (!line) {
            throw PipeClosed("the supervisor has gone");
        }
        return std::move(*line);
    }

    /// Whether the OS tells of a pause since the last call.
    bool notice_pause() {
        const Nanoseconds suspended = platform::time_suspended();
        const bool was_suspended = suspended - std::exchange(suspended_, suspended) > shortest_pause();
        const bool paused = platform::was_continued() || was_suspended;
        if (paused) {
            send(pause_mark);
        }
        return paused;
    }

    /// A frozen container or virtual machine gets no signal. It shows only in the supervisor's waking late.
    bool supervisor_was_paused_since(Nanoseconds start) {
        send(overran_mark);
        return Nanoseconds(std::stoll(await_answer())) > start;
    }

    void run_step(std::size_t index) {
        const Step& step = plan_.steps[index];
        const bool resumed = index == orders_.first_step;
        std::vector<std::uint32_t> due;
        for (std::uint32_t job = step.first_job; job < step.first_job + step.job_count; ++job) {
            if (!orders_.settled.contains(job) && !(resumed && orders_.stepped.contains(job))) {
                due.push_back(job);
            }
        }
        std::vector<Budget> left(step.job_count, step.budget);
        if (due.size() == step.job_count && !(resumed && orders_.singly)) {
            run_slice(index, step.first_job, left);
        }
        for (const std::uint32_t job : due) {
            for (Budget& budget = left[job - step.first_job]; budget.samples != 0;) {
                run_slice(index, job, {&budget, 1});
            }
        }
    }

    /// Measures as many jobs as there are budgets, and takes from each what was used. Zero samples left means done.
    void run_slice(std::size_t index, std::uint32_t first_job, std::span<Budget> left) {
        const std::string mark = fmt::format("{}{} {} {}", step_mark, index, first_job, left.size());
        const auto jobs = std::span(plan_.jobs).subspan(first_job, left.size());
        Budget budget = left[0];
        budget.time = std::min(budget.time, longest_slice(plan_.timing_of(plan_.steps[index])));
        budget.samples = std::min(budget.samples, Budget::samples_per_slice);

        auto kept = remeasurer_.measure(jobs, [&](std::span<const Job> some, bool is_repeat) {
            if (is_repeat) {
                send(repeat_mark);
            }
            return attempt(mark, some, budget);
        });
        for (std::uint32_t i = 0; i < jobs.size(); ++i) {
            Outcome& outcome = kept[i].outcome;
            if (!outcome.verdict.has_figures()) {
                orders_.settled.insert(first_job + i);
                left[i].samples = 0;
                for (const Slice& slice : slices_without_figures(jobs[i], outcome.verdict)) {
                    add(slice);
                }
                continue;
            }
            spend(left[i], outcome);
            outcome.elapsed = outcome.elapsed.value() + kept[i].discarded_time;
            if (const auto check = final_checks_.find(jobs[i].key.suite()); check != final_checks_.end()) {
                check->second->note(jobs[i], outcome);
            }
            report(jobs[i], outcome, left[i].samples != 0 || !plan_.steps[index].is_last);
        }
    }

    /// The mark names the whole slice even where only one of its jobs is tried again, since none is reported yet.
    Attempt attempt(const std::string& mark, std::span<const Job> jobs, const Budget& budget) {
        if (platform::monotonic_now() - rested_ >= stretch_) {
            rest(rest_time);
            rested_ = platform::monotonic_now();
        } else if (unread_records_ >= most_records_between_rests) {
            rest(Nanoseconds{});
        }
        notice_pause(); // One between two slices spoils neither.
        send(mark);
        Tally host = host_of(jobs);
        const std::uint64_t throttled_before = platform::throttled_periods();
        const Nanoseconds start = platform::monotonic_now();
        Attempt tried{.outcomes = measure(jobs, budget)};
        tried.wall = platform::monotonic_now() - start;
        host += host_of(jobs);
        tried.outcomes.front().host = host;
        const bool was_throttled = platform::throttled_periods() != throttled_before;
        const bool could_hide_pause = tried.wall > shortest_pause() + longest_poll;
        tried.paused = notice_pause() || (could_hide_pause && supervisor_was_paused_since(start));
        bench_.paused_job = tried.paused ? jobs.data() : nullptr;
        for (Outcome& outcome : tried.outcomes) {
            outcome.elapsed = outcome.elapsed.value_or(tried.wall / std::ssize(jobs));
            if (was_throttled) { // To the threads themselves it looked like another program.
                outcome.disturbance = throttled_verdict();
            }
        }
        return tried;
    }

    /// A block of a map's pairs has no one pair of CPUs to probe.
    [[nodiscard]] Tally host_of(std::span<const Job> jobs) const {
        return is_in_a_guest_ && jobs.size() == 1 ? probe_distance(bench_, jobs.front()) : Tally{};
    }

    std::vector<Outcome> measure(std::span<const Job> jobs, const Budget& budget) {
        try {
            if (!unusable_) {
                return measure_beside_load(bench_, jobs, budget);
            }
            return {jobs.size(), Outcome{.verdict = *unusable_}};
        } catch (...) {
            return {jobs.size(), Outcome{.verdict = verdict_for_exception()}};
        }
    }

    static void spend(Budget& left, const Outcome& outcome) {
        const std::uint64_t taken = outcome.series[0].samples.size();
        const bool counted = left.samples != Budget::unlimited;
        left.time -= outcome.elapsed.value();
        left.samples -= counted ? std::min(left.samples, taken) : 0;
        // A last scrap of time would make a poor trial.
        if (left.time <= outcome.elapsed.value() / 4 || (!counted && taken < Budget::samples_per_slice)) {
            left.samples = 0;
        }
    }

    void report(const Job& job, Outcome& outcome, bool more) {
        for (const Slice& slice : slices_of(job, outcome, more)) {
            add(slice);
        }
        for (StallLog& log : outcome.stall_logs) {
            report_stalls(std::move(log));
        }
    }

    /// Leaves out the stalls that are already too short to be among the run's longest, which keeps its file small.
    void report_stalls(StallLog log) {
        const Nanoseconds run_began(orders_.began_ns);
        log.totals.from -= run_began;
        log.totals.until -= run_began;
        for (Stall stall : std::exchange(log.stalls, {})) {
            stall.at -= run_began;
            if (longest_stalls_.add(stall)) {
                log.stalls.push_back(stall);
            }
        }
        add(log);
    }

    LineReader& input_;
    platform::File output_ = platform::File::standard_output();
    std::string outgoing_;
    Orders orders_;
    Plan plan_;
    Nanoseconds stretch_ = plan_.stretch();
    Bench bench_;
    CpuList watched_cpus_;
    Remeasurer remeasurer_;
    bool is_in_a_guest_;
    LongestStalls longest_stalls_;
    Nanoseconds suspended_ = platform::time_suspended();
    std::optional<Verdict> unusable_;
    std::size_t unread_records_ = 0;
    Nanoseconds rested_{};
    Nanoseconds last_sent_{};
    std::map<std::string_view, std::unique_ptr<FinalCheck>> final_checks_; ///< By suite.
};

} // namespace

int run_worker(const Catalogue& catalogue) {
    platform::die_with_parent();
    platform::watch_for_continuing();
    std::vector<Notice> warnings = drop_inherited_priority();
    LineReader input(source_of(platform::File::standard_input()));
    auto header = std::get<RunHeader>(decode_record(input.next().value_or("")).value());
    Orders orders = decode_orders(input.next().value_or(""));
    const Request request = parse_request(header.options, catalogue);
    describe_process(header, request);
    std::ranges::move(check_scheduling(header.machine), std::back_inserter(warnings));
    Worker(input, header, std::move(orders), request).run(std::move(warnings));
    return 0;
}

} // namespace threadlat
