// The tests that sleep to a deadline.
#pragma once

#include "core/harness/suite.h"

namespace threadlat {

Test plain_sleep();
Test precise_sleep();

/// A real frame loop. It spends the first half of its time finding a margin, and the second half trying that margin.
Test frame_loop();

/// How early to end a sleep, from how late sleeps have ended: the upper bound of their 99th percentile. It leaves at
/// least half of the period for the frame's work.
Nanoseconds margin_for(const Histogram& lateness, Nanoseconds period);

} // namespace threadlat
