#include "tests/core/engine/heap_meter.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::int64_t> allocations = 0;
std::atomic<std::int64_t> live_bytes = 0;
std::atomic<std::int64_t> peak_bytes = 0;

} // namespace

namespace threadlat::test {

HeapUse heap_use() {
    return {.allocations = static_cast<double>(allocations), .peak_bytes = static_cast<double>(peak_bytes)};
}

void reset_heap_use() { allocations = live_bytes = peak_bytes = 0; }

} // namespace threadlat::test

#ifndef THREADLAT_SANITIZED
namespace {

struct alignas(std::max_align_t) Header {
    std::int64_t bytes;
};

} // namespace

void* operator new(std::size_t size) {
    auto* header = static_cast<Header*>(std::malloc(sizeof(Header) + size));
    if (header == nullptr) {
        throw std::bad_alloc();
    }
    header->bytes = static_cast<std::int64_t>(size);
    ++allocations;
    peak_bytes = std::max<std::int64_t>(peak_bytes, live_bytes += header->bytes);
    return header + 1;
}

void operator delete(void* block) noexcept {
    if (block != nullptr) {
        Header* header = static_cast<Header*>(block) - 1;
        live_bytes -= header->bytes;
        std::free(header);
    }
}

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
#endif
