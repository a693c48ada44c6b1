#include "core/text/errors.h"
#include "core/text/quantities.h"
#include "core/text/words.h"
#include "tests/support/synthetic.h"

#include <gmock/gmock.h>

namespace threadlat {
namespace {

using namespace std::chrono_literals;

TEST(Durations, TakeEveryUnitAndRefuseTheRest) {
    for (const char* text : {"1500ns", "1.5us", "1.5 µs", "1.5μs", "0.0015MS", " 1.5e-6s "}) {
        EXPECT_EQ(parse_duration("gap", text, 0ns, 1s), 1500ns) << text;
    }
    for (const char* text : {"", "5", "ms", "-1ms", "1,5ms", "nanms", "infs", "2s", "5 minutes"}) {
        EXPECT_THROW(parse_duration("gap", text, 0ns, 1s), UsageError) << text;
    }
}

TEST(Durations, ReadBackAsWritten) {
    test::Random random(1);
    for (int round = 0; round < 2000; ++round) {
        const Nanoseconds span(
            static_cast<std::int64_t>((random() % 1000) * static_cast<std::uint64_t>(std::pow(10, random() % 10))));
        ASSERT_EQ(parse_duration("", format_duration(span), 0ns, 24h), span);
    }
}

TEST(CpuLists, ReadBackAsWritten) {
    test::Random random(2);
    for (int round = 0; round < 500; ++round) {
        CpuList cpus{0};
        for (CpuId cpu = 1; cpu < 70; ++cpu) {
            cpus.insert(cpus.end(), random() % 2, cpu);
        }
        CpuList read;
        for (const CpuRange& range : parse_cpu_ranges("", format_cpus(cpus))) {
            for (CpuId cpu = range.first; cpu <= range.last; cpu += range.stride) {
                read.push_back(cpu);
            }
        }
        ASSERT_EQ(read, cpus);
    }
    for (const char* text : {"", "3-1", "1,,2", "a", "-1", "1-2-3", "0-99999999999", "0-4:0", "3:2"}) {
        EXPECT_THROW(parse_cpu_ranges("cpus", text), UsageError) << text;
    }
}

TEST(Times, KeepThreeDigitsAcrossAChangeOfUnit) {
    EXPECT_EQ(format_time(85.24), "85.2 ns");
    EXPECT_EQ(format_time(999.7), "1.00 µs");
    EXPECT_EQ(format_time(8.01e6), "8.01 ms");
}

TEST(Printable, IsValidAndHoldsNoControlWhateverComesIn) {
    EXPECT_EQ(printable("Büro 測定 🙂"), "Büro 測定 🙂");
    test::Random random(3);
    for (int round = 0; round < 2000; ++round) {
        std::string bytes(random() % 12, ' ');
        std::ranges::generate(bytes, [&] { return static_cast<char>(random()); });
        const std::string safe = printable(bytes);
        ASSERT_TRUE(is_valid_utf8(safe));
        ASSERT_EQ(safe.find_first_of(std::string("\x1B\n\r\a\0", 5)), std::string::npos);
        ASSERT_EQ(safe.find("\xC2\x9B"), std::string::npos);
    }
}

TEST(Printable, ReplacesWhatReversesTextOrBreaksXmlAndKeepsRightToLeftWords) {
    // NOLINTNEXTLINE(misc-misleading-bidirectional): these are the input
    for (const char* unsafe : {"\u202A", "\u202E", "\u2066", "\u2069", "\u2028", "\uFFFE", "\uFFFF", "\x7F"}) {
        EXPECT_EQ(printable(unsafe), "\uFFFD");
    }
    const std::string safe = "\u05E9\u05DC\u05D5\u05DD \u00A0\u2027\u202F\uFFFD\U00010000";
    EXPECT_EQ(printable(safe), safe);
}

TEST(Utf16, IsReadInEitherByteOrderAndRefusedIfBroken) {
    const std::vector<std::pair<std::u16string, std::string>> pieces{
        {u"a", "a"}, {u"\n", "\n"}, {u"ü", "ü"}, {u"測", "測"}, {u"🙂", "🙂"}};
    test::Random random(4);
    for (int round = 0; round < 300; ++round) {
        std::u16string units = u"\uFEFF";
        std::string expected = "\uFEFF";
        for (int count = 0; count < 12; ++count) {
            const auto& piece = pieces[random() % pieces.size()];
            units += piece.first;
            expected += piece.second;
        }
        const unsigned first_shift = round % 2 == 0 ? 0 : 8;
        std::string bytes;
        for (const unsigned unit : units) {
            bytes += {static_cast<char>(unit >> first_shift), static_cast<char>(unit >> (8 - first_shift))};
        }
        ASSERT_TRUE(is_utf16(bytes));
        ASSERT_EQ(utf16_to_utf8(bytes), expected);
        ASSERT_FALSE(is_utf16(expected));
        ASSERT_THROW(utf16_to_utf8(bytes + "\xDC\xDC"), std::runtime_error);
    }
}

TEST(Globs, MatchWholeIds) {
    EXPECT_TRUE(matches_glob("*.std-*x", "wake.std-mutex"));
    EXPECT_TRUE(matches_glob("c?c.*", "c2c.cas"));
    EXPECT_FALSE(matches_glob("*spin", "contention.spin-pause"));
}

} // namespace
} // namespace threadlat
