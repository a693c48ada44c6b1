// What only Windows, or Wine, can show.
#ifdef _WIN32

#include "core/harness/team.h"
#include "platform/priority.h"
#include "platform/process.h"
#include "platform/programs.h"

#include <gmock/gmock.h>
#include <windows.h>

namespace threadlat::platform {
namespace {

#ifndef __GLIBCXX__ // Only the linter reads this with GCC's library.
static_assert(!std::is_pointer_v<std::array<int, 1>::iterator>,
              "MSVC's iterators are no pointers, so the build that stands for it must be as strict");
#endif

bool gets_no_boosts(HANDLE thread) {
    BOOL is_disabled = FALSE;
    return GetThreadPriorityBoost(thread, &is_disabled) != 0 && is_disabled != 0;
}

TEST(OnWindows, TheHarnessWaitsWithoutBoostsAndTheWorkHasThem) {
    {
        const WithoutBoost waiting;
        if (!gets_no_boosts(GetCurrentThread())) {
            GTEST_SKIP() << "this Wine does not keep the setting";
        }
    }
    run_team({inherited_cpus()}, [](std::size_t) { EXPECT_FALSE(gets_no_boosts(GetCurrentThread())); });
}

TEST(OnWindows, APlainSleepNeverEndsEarly) {
    for (const int us : {1, 999, 1001, 16'667}) {
        const auto deadline = monotonic_now() + std::chrono::microseconds(us);
        plain_sleep_until(deadline);
        EXPECT_GE(monotonic_now(), deadline);
    }
}

TEST(OnWindows, TheCensusNamesTheSystemsProcessesAndNeitherItselfNorIdle) {
    const auto times = cpu_times_of_processes();
    std::vector<std::string> names;
    names.reserve(times.size());
    for (const auto& entry : times) {
        names.push_back(name_of_process(entry.first));
    }
    EXPECT_THAT(names, testing::Contains("services.exe"));
    EXPECT_FALSE(times.contains(0) || times.contains(GetCurrentProcessId()));
}

/// As after a double click.
[[noreturn]] void exit_with_users_of_a_console_of_its_own() {
    FreeConsole();
    const bool has_console = AllocConsole() != 0;
    close_own_console();
    DWORD user = 0;
    std::_Exit(has_console ? static_cast<int>(GetConsoleProcessList(&user, 1)) : 2);
}

TEST(OnWindows, AConsoleOfItsOwnIsClosed) {
    EXPECT_EXIT(exit_with_users_of_a_console_of_its_own(), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace threadlat::platform

#endif
