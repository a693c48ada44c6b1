#include "platform/clock.h"

#include <windows.h>

namespace threadlat::platform {

bool cycle_counter_is_trusted() {
    // Windows does not say what its clock runs on. The frequency gives away a fallback to the ACPI timer or the HPET.
    LARGE_INTEGER frequency{};
    QueryPerformanceFrequency(&frequency);
    const bool fell_back = frequency.QuadPart == 3'579'545 || frequency.QuadPart / 1000 == 14'318;
    return cycle_counter_is_invariant() && !fell_back;
}

} // namespace threadlat::platform
