#pragma once

#include "core/harness/op_windows.h"
#include "core/harness/start_line.h"
#include "core/primitives/queues.h"

namespace threadlat {

/// One pass over one of the queues in core/primitives/queues.h. Even threads consume and odd ones produce.
template <typename Queue> class QueuePass {
public:
    static constexpr bool is_ring = requires { Queue::single_producer_and_consumer; };

    static Outcome measure(const Bench& bench, const Job& job, const Budget& budget) {
        const WindowGrid grid = window_grid(job, budget, Teamwork::passes_items);
        const WatchedTeam team{.affinities = compact_affinities(job),
                               .sleeps = is_ring ? Sleeps::never : Sleeps::maybe};
        Outcome outcome{.verdict = check_convoy_time(job, budget)};
        // In a queue that runs flat out, an item's latency only shows how full the queue is. So latency has a pass of
        // its own, in which each producer has one item on its way.
        for (const bool paced : {false, true}) {
            const WindowGrid pass_grid =
                paced ? WindowGrid{.span = grid.span / second_pass_divisor, .windows = 1} : grid;
            const std::unique_ptr<QueuePass> pass(new QueuePass(bench, job, pass_grid, paced ? budget.samples : 0));
            outcome.disturbance.worsen(run_from_start_line(bench, team, pass->line_,
                                                           [&](const Member& member) { pass->work(member.index()); }));
            outcome.series.push_back(paced ? pass->latencies() : pass->throughput());
            if (!pass->was_sound()) {
                outcome.verdict = {.status = Status::failed,
                                   .reason = reasons::lost_items,
                                   .note =
                                       "An item was lost, came twice, or overtook an earlier one from its producer."};
            }
        }
        return outcome;
    }

private:
    using Ticks = platform::Ticks;

    /// Consumers acknowledge every so many items, and a producer stays within a few of these: the queues have no bound.
    static constexpr std::uint32_t items_per_receipt = 256;

    /// The same on both sides exactly when every item arrived once.
    struct Digest {
        std::uint64_t count = 0;
        std::uint64_t sum = 0;

        void add(const QueueItem& item) {
            const std::uint64_t id = (std::uint64_t{item.producer} << 32U) | item.sequence;
            ++count;
            sum += id * (id + 0x9E37'79B9'7F4A'7C15U);
        }
    };

    QueuePass(const Bench& bench, const Job& job, const WindowGrid& grid, std::uint64_t latency_samples)
        : line_(bench.clock, job.threads(), lead_time(job)), bench_(bench), grid_(grid), paced_(latency_samples != 0),
          idling_(job.oversubscribed() ? Idling::yield : Idling::spin), receipts_(job.threads() / 2),
          counts_(job.threads() - receipts_.size(), WindowCounts(bench.clock, grid)), latencies_(counts_.size()),
          usage_(job.threads()), most_samples_(latency_samples) {
        producing_.value = receipts_.size();
        for (auto& series : latencies_) {
            series.value.make_room(std::min<std::uint64_t>(latency_samples, 1 + ((1U << 18U) / latencies_.size())));
        }
    }

    void work(std::size_t thread) {
        const platform::ThreadUsage used = platform::thread_usage();
        const bool produces = thread % 2 == 1;
        Digest digest;
        try {
            digest = produces ? produce(static_cast<std::uint32_t>(thread / 2)) : consume(thread / 2);
        } catch (...) {
            abandoned_.value = true;
            throw;
        }
        usage_[thread] = usage_since(bench_, used, produces ? 0 : static_cast<double>(digest.count));
        surplus_count_ += produces ? digest.count : 0 - digest.count;
        surplus_sum_ += produces ? digest.sum : 0 - digest.sum;
    }

    Digest produce(std::uint32_t self) {
        const platform::Clock clock = bench_.clock;
        const Ticks span = clock.to_ticks(grid_.span);
        const std::uint32_t lead = paced_ ? 0 : items_per_receipt * (receipts_.size() > 64 ? 1 : 16);
        const std::uint32_t batch = paced_ ? 1 : items_per_receipt;
        // A queue that loses or withholds items must end as a failed row, so every wait here ends with the pass.
        const auto over = [&] { return clock.now() >= line_.start() + span || abandoned_.value.load(); };
        Digest digest;
        for (QueueItem item{.producer = self}; !over();) {
            if (static_cast<std::int32_t>(item.sequence - receipts_[self].value.load() - lead) > 0) {
                relax(idling_);
                continue;
            }
            for (std::uint32_t i = 0, tries = 0; i < batch; ++i) {
                ++item.sequence;
                item.stamp = paced_ ? clock.now() : 0;
                while (!queue_.try_push(item)) {
                    if (++tries % 1024 == 0 && over()) {
                        --producing_.value;
                        return digest;
                    }
                    relax(idling_);
                }
                digest.add(item);
            }
        }
        --producing_.value;
        return digest;
    }

    Digest consume(std::size_t self) {
        const platform::Clock clock = bench_.clock;
        WindowCounts& counts = counts_[self];
        std::vector<std::uint32_t> latest(receipts_.size());
        Digest digest;
        BatchSize batch(clock, 4096);
        std::uint64_t taken = 0;
        Ticks before = clock.now();
        for (bool drained = false;;) {
            QueueItem item;
            if (queue_.try_pop(item)) {
                if (paced_) {
                    const Ticks arrived = clock.now();
                    note_latency(self, item.stamp >= line_.start(), clock.to_ns(arrived - item.stamp));
                }
                accept(item, latest);
                digest.add(item);
                if (++taken < batch.get()) {
                    continue;
                }
            } else if (!drained) {
                drained = producing_.value.load() == 0 || abandoned_.value.load(); // One more look follows.
                relax(idling_);
                continue;
            }
            const Ticks after = clock.now();
            const bool full = taken == batch.get();
            counts.start_at(line_.start());
            counts.note(before, after, std::exchange(taken, 0));
            batch.took(after - std::exchange(before, after));
            if (!full || (after > counts.end() && !in_order_)) { // A broken one may never run dry.
                return digest;
            }
        }
    }

    void accept(const QueueItem& item, std::vector<std::uint32_t>& latest) {
        if (item.producer >= latest.size() || item.sequence <= latest[item.producer]) {
            in_order_ = false;
            return;
        }
        latest[item.producer] = item.sequence;
        if (paced_ || item.sequence % items_per_receipt == 0) {
            // Receipts can cross between consumers, and must never go back.
            auto& receipt = receipts_[item.producer].value;
            for (auto seen = receipt.load();
                 seen < item.sequence && !receipt.compare_exchange_weak(seen, item.sequence);) {
            }
        }
    }

    void note_latency(std::size_t self, bool timed, double ns) {
        Series& series = latencies_[self].value;
        if (timed && series.samples.size() < series.samples.capacity()) {
            series.add(ns);
        }
    }

    [[nodiscard]] Series throughput() const {
        Series series = per_operation_series(counts_, grid_);
        series.tally += team_usage(usage_);
        return series;
    }

    [[nodiscard]] Series latencies() const {
        std::vector<Series> threads;
        threads.reserve(latencies_.size());
        for (const auto& series : latencies_) {
            threads.push_back(series.value);
        }
        return pooled(threads, most_samples_);
    }

    [[nodiscard]] bool was_sound() const { return in_order_ && surplus_count_ == 0 && surplus_sum_ == 0; }

    Queue queue_;
    Padded<std::atomic<std::size_t>> producing_;
    Padded<std::atomic<bool>> abandoned_;
    StartLine line_;
    const Bench& bench_;
    WindowGrid grid_;
    bool paced_;
    Idling idling_;
    std::vector<Padded<std::atomic<std::uint32_t>>> receipts_;
    std::vector<WindowCounts> counts_;
    std::vector<Padded<Series>> latencies_;
    std::vector<Tally> usage_;
    std::uint64_t most_samples_;
    std::atomic<bool> in_order_ = true;
    std::atomic<std::uint64_t> surplus_count_ = 0;
    std::atomic<std::uint64_t> surplus_sum_ = 0;
};

void add_ring_jobs(const Job& job, Planning& planning);
void add_queue_jobs(const Job& job, Planning& planning);
Timing queue_timing(const Job& job, const RunSize& size);

template <typename Queue>
Test queue_test(const std::string& id, const std::string& name, const std::string& primitive,
                const std::string& description) {
    return {.id = id,
            .name = name,
            .action = "passing an item through the " + name,
            .primitive = primitive,
            .description = description,
            .metrics = {metrics::op, metrics::latency},
            .add_jobs = QueuePass<Queue>::is_ring ? add_ring_jobs : add_queue_jobs,
            .timing = queue_timing,
            .measure = one_job(QueuePass<Queue>::measure)};
}

} // namespace threadlat
