#pragma once

#include "core/model/notice.h"
#include "core/wording/sentence.h"

#include <gmock/gmock.h>

namespace threadlat::test {

/// By the word that scripts see, so that a changed constant fails the test.
inline auto has_code(const testing::Matcher<const std::string&>& text) {
    return testing::ResultOf([](const auto& notice) { return notice.code.text(); }, text);
}

inline auto says(const testing::Matcher<const std::string&>& text) { return testing::ResultOf(sentence, text); }

} // namespace threadlat::test
