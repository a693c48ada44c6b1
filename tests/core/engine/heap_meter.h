#pragma once

// Counts what passes through operator new, which gives a measure of work and memory that a busy machine cannot change.

namespace threadlat::test {

struct HeapUse {
    double allocations = 0;
    double peak_bytes = 0;
};

/// Since the last reset. Zero under a sanitizer, which needs its own operator new.
HeapUse heap_use();
void reset_heap_use();

} // namespace threadlat::test
