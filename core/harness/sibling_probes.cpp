#include "core/harness/sibling_probes.h"

#include "core/harness/busy_work.h"
#include "core/stats/intervals.h"

#include <utility>

namespace threadlat {
namespace {

constexpr std::size_t probed_pages = 128;

/// All pauses together are shorter than a timer tick, so their median does not show what this system's own tick evicts.
constexpr std::size_t pauses = 3;
constexpr Nanoseconds pause = std::chrono::microseconds(200);

/// Written out word by word, so that its time does not depend on where a loop lies in memory.
template <std::size_t... index>
std::uint64_t sum_of(const std::array<volatile std::uint64_t, sizeof...(index)>& words,
                     std::index_sequence<index...> /*all*/) {
    return (words[index] + ...);
}

} // namespace

double probe_smt(const platform::Clock& clock) {
    constexpr std::size_t words_in_a_sum = 16;
    constexpr int sums = 1024;
    const std::array<volatile std::uint64_t, words_in_a_sum> words{};
    std::vector<double> tries_ns(5);
    for (double& ns : tries_ns) {
        std::uint64_t mixed = 0;
        const platform::Ticks start = clock.now();
        for (int sum = 0; sum < sums; ++sum) {
            mixed ^= sum_of(words, std::make_index_sequence<words_in_a_sum>{});
        }
        [[maybe_unused]] const volatile std::uint64_t kept = mixed;
        ns = clock.to_ns(clock.now() - start) / sums;
    }
    return median(tries_ns) / chain_step_ns(clock);
}

CacheProbe::CacheProbe() : pages_(probed_pages) {
    for (std::size_t page = 0; page < probed_pages; ++page) {
        // This comes to every page, in an order that no prefetcher follows.
        pages_[page].next = ((5 * page) + 1) % probed_pages;
    }
}

double CacheProbe::read(const platform::Clock& clock) const {
    std::vector<double> tries_ns(pauses);
    walk();
    for (double& ns : tries_ns) {
        clock.spin_for(clock.to_ticks(pause));
        const platform::Ticks start = clock.now();
        walk();
        ns = clock.to_ns(clock.now() - start) / probed_pages;
    }
    return median(tries_ns) / chain_step_ns(clock);
}

void CacheProbe::walk() const {
    std::size_t page = 0;
    for (std::size_t step = 0; step < probed_pages; ++step) {
        page = pages_[page].next;
    }
}

} // namespace threadlat
