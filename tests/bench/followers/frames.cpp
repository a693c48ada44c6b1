// usage: follow_frames PERIOD_NS MARGIN_NS FRAMES
// Prints the share of frames that began within 50 µs of their deadline, and the share of a CPU that it used.
#include "basics.h"

#include <iostream>
#include <sys/prctl.h>

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
    using namespace follower;
    constexpr std::int64_t tolerance_ns = 50'000;
    const std::vector<std::int64_t> numbers = numbers_in(argc, argv, 1);
    const std::int64_t frames = numbers.at(2);
    pin_to(allowed_cpus().front());
    prctl(PR_SET_TIMERSLACK, 1UL);
    const std::int64_t start = now_ns();
    const std::int64_t cpu_before = thread_cpu_ns();
    double met = 0;
    for (std::int64_t frame = 1; frame <= frames; ++frame) {
        const std::int64_t deadline = start + (frame * numbers.at(0));
        sleep_until(deadline - numbers.at(1));
        spin_until(deadline);
        met += now_ns() <= deadline + tolerance_ns ? 1 : 0;
    }
    std::cout << met / static_cast<double>(frames) << ' '
              << static_cast<double>(thread_cpu_ns() - cpu_before) / static_cast<double>(now_ns() - start) << '\n';
}
