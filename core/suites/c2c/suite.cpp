#include "core/suites/c2c/suite.h"

#include "core/harness/team_jobs.h"
#include "core/suites/c2c/map_jobs.h"
#include "core/suites/c2c/spot_check.h"
#include "platform/names.h"

#include <span>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view cas_id = "c2c.cas";
constexpr std::string_view load_store_id = "c2c.load-store";

/// The estimate gives each pair all its time. Pairs that share a cache reach their count of trips sooner.
Timing spinning_timing(const Job& job, const RunSize& size) {
    constexpr Nanoseconds quick_time = 700us;
    constexpr std::uint64_t quick_trips = 4096;
    constexpr Nanoseconds usual_burst = 3us;
    const bool side_by_side = job.at_once > 1;
    return {.preset = {.time = size.scale * quick_time, .trips = quick_trips * static_cast<std::uint64_t>(size.scale)},
            .sample = usual_burst,
            .each_job = {.wake_ups = side_by_side ? 2 : 0, .records = 1},
            .each_slice = {.thread_starts = 1}, // Waking a block's threads costs about as much as starting one.
            .first_use_of_a_cpu = Warmth::patience(),
            .longest_silence = side_by_side ? silence_on_a_crowded_host(2 * std::int64_t{job.at_once}) : 0ns};
}

Timing sleeping_timing(const Job& job, const RunSize& size) {
    constexpr Nanoseconds usual_burst = 60us;
    Timing timing = spinning_timing(job, size);
    timing.sample = usual_burst;
    timing.least = {.wake_ups = least_wakes_of_a_pair()};
    return timing;
}

Test map_test(std::string_view id, std::string name, std::string_view primitive, std::string description,
              Exchange exchange) {
    const bool spins = exchange != Exchange::sleep_and_wake;
    return {.id = std::string(id),
            .name = std::move(name),
            .primitive = std::string(primitive),
            .description = std::move(description),
            .metrics = {metrics::latency},
            .add_jobs = add_map_jobs,
            .timing = spins ? spinning_timing : sleeping_timing,
            .measure = [exchange](Bench& bench, std::span<const Job> jobs,
                                  const Budget& budget) { return measure_pairs(exchange, bench, jobs, budget); },
            .in_default_run = id == cas_id};
}

std::optional<Exchange> spinning_exchange_of(const Test& test) {
    if (test.id == cas_id) {
        return Exchange::compare_and_swap;
    }
    return test.id == load_store_id ? std::optional(Exchange::load_and_store) : std::nullopt;
}

} // namespace

Suite c2c_suite() {
    return {
        .id = map_suite,
        .title = "Core to core",
        .description = "The time to move a cache line from one CPU to another.",
        .metrics = {{metrics::latency,
                     "Half a round trip between two CPUs. Samples average a short burst, which hides single stalls."}},
        .options = {options::parallel},
        .views = {views::map},
        .tests =
            {
                map_test(cas_id, "compare and swap", "compare_exchange",
                         "Two CPUs bounce one cache line by compare and swap.", Exchange::compare_and_swap)
                    .doing("moving a cache line")
                    .with({.on_linux = 2, .on_windows = 2}),
                map_test(load_store_id, "load and store", "load and store",
                         "Two CPUs each write one line and watch the other's.", Exchange::load_and_store)
                    .doing("passing a message")
                    .with({.on_linux = 2, .on_windows = 2}),
                map_test("c2c.wake", "sleep and wake", platform::names::address_wait,
                         "Two CPUs take turns to sleep and to wake each other.", Exchange::sleep_and_wake)
                    .doing("waking another core"),
            },
        .final_check = [](std::uint64_t seed,
                          const Layout& layout) { return make_spot_checks(seed, layout, spinning_exchange_of); },
        .if_final_check_is_lost = {
            .code = warnings::map_unchecked,
            .text = "The worker ended while it measured some pairs again, so the map is unchecked."}};
}

} // namespace threadlat
