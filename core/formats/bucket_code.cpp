#include "core/formats/bucket_code.h"

#include <array>
#include <stdexcept>

namespace threadlat {
namespace {

constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr unsigned goes_on = 32;
constexpr unsigned not_a_digit = 255;

constexpr auto digit_values = [] {
    std::array<std::uint8_t, 256> values{};
    values.fill(not_a_digit);
    for (std::size_t value = 0; value < digits.size(); ++value) {
        values[static_cast<unsigned char>(digits[value])] = static_cast<std::uint8_t>(value);
    }
    return values;
}();

void append_number(std::string& code, std::uint64_t number) {
    for (; number >= goes_on; number /= goes_on) {
        code += digits[goes_on + (number % goes_on)];
    }
    code += digits[number];
}

[[noreturn]] void damaged() { throw std::runtime_error("`buckets` is damaged"); }

} // namespace

std::string encode_buckets(const std::vector<Histogram::Bucket>& buckets) {
    std::string code;
    std::uint64_t next = 0;
    for (const Histogram::Bucket bucket : buckets) {
        if (bucket.index != next) {
            append_number(code, (2 * (bucket.index - next)) - 1);
        }
        append_number(code, 2 * (std::uint64_t{bucket.count} - 1));
        next = std::uint64_t{bucket.index} + 1;
    }
    return code;
}

std::vector<Histogram::Bucket> decode_buckets(std::string_view code) {
    std::vector<Histogram::Bucket> buckets;
    buckets.reserve(std::min<std::size_t>(code.size(), Histogram::bucket_count));
    std::uint64_t next = 0;
    std::uint64_t number = 0;
    unsigned shift = 0;
    for (const char letter : code) {
        const unsigned digit = digit_values[static_cast<unsigned char>(letter)];
        if (digit == not_a_digit || shift > 45) {
            damaged();
        }
        number |= std::uint64_t{digit % goes_on} << shift;
        shift += 5;
        if (digit >= goes_on) {
            continue;
        }
        const std::uint64_t amount = (number / 2) + 1;
        if (next >= Histogram::bucket_count || amount > Histogram::most_samples) {
            damaged();
        }
        if (number % 2 == 1) {
            next += amount;
        } else {
            buckets.push_back(Histogram::make_bucket(next++, amount));
        }
        number = shift = 0;
    }
    if (shift != 0) {
        damaged();
    }
    buckets.shrink_to_fit();
    return buckets;
}

} // namespace threadlat
