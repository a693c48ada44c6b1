#pragma once

#include "core/model/code.h"

#include <algorithm>
#include <string>
#include <vector>

namespace threadlat {

/// Something about a test that answers depend on.
using Trait = Code<struct TraitKind>;

namespace traits {
inline constexpr Trait::Known lock{"lock"};
inline constexpr Trait::Known spins{"spins"};             ///< A thread that waits keeps its CPU busy.
inline constexpr Trait::Known no_convoy{"no-convoy"};     ///< Whoever runs may take the lock, so no queue forms.
inline constexpr Trait::Known shared_mode{"shared-mode"}; ///< Several readers can hold the lock at once.
inline constexpr Trait::Known teaches{"teaches"}; ///< It is there to show a mistake, and nobody would choose it.
/// Microsoft's library builds it in another way than others do.
inline constexpr Trait::Known differs_in_msvc{"differs-in-msvc"};
/// It differs so, and was measured on Windows with another library. So most who read its figures do not have it.
inline constexpr Trait::Known not_msvcs{"not-msvcs"};
inline constexpr Trait::Known all_tail{"all-tail"}; ///< Each sample is a worst case, so a long tail is no news.
} // namespace traits

/// What a run's header says of a test, so that a program that lacks the test can still explain it.
struct TestInfo {
    std::string id{};
    std::string name{};      ///< Tells it from the others of its suite: "pausing spinlock".
    std::string action{};    ///< Stands alone in a sentence: "waking a sleeping thread".
    std::string primitive{}; ///< The real thing behind the id on the system that measured.
    int method = 0;
    std::vector<Trait> traits{};

    [[nodiscard]] bool has(Trait::Known trait) const { return std::ranges::count(traits, Trait(trait)) != 0; }
};

} // namespace threadlat
