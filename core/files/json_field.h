#pragma once

#include "core/model/records.h"
#include "core/text/words.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace threadlat {

/// A JSON value that checks its type when it is read, and knows its name for the complaint.
class JsonField {
public:
    using Json = nlohmann::json;

    JsonField(std::string_view name, const Json& value) : name_(name), value_(value) {}

    [[nodiscard]] std::string_view name() const { return name_; }

    void require(bool holds, std::string_view what) const {
        if (!holds) {
            throw std::runtime_error(fmt::format("{} must be {}", in_quotes(name_), what));
        }
    }
    [[nodiscard]] bool is_text() const { return value_.is_string(); }

    [[nodiscard]] const std::string& text() const {
        require(value_.is_string(), "text");
        return value_.get_ref<const std::string&>();
    }
    /// Text that names something, and so is shown all over.
    [[nodiscard]] std::string word() const { return printable(text()); }
    [[nodiscard]] bool flag() const {
        require(value_.is_boolean(), "true or false");
        return value_.get<bool>();
    }
    [[nodiscard]] double number() const {
        require(value_.is_number() && value_.get<double>() >= 0 && value_.get<double>() < largest_number,
                "a number, and not negative");
        return value_.get<double>();
    }
    [[nodiscard]] std::uint32_t whole(std::uint32_t most = std::numeric_limits<int>::max()) const {
        const double value = number();
        require(value <= most && value == std::floor(value), "a whole number within the limits");
        return static_cast<std::uint32_t>(value);
    }
    [[nodiscard]] Nanoseconds time() const {
        constexpr double longest_ns = 1e18;
        require(number() < longest_ns, "a time within the limits");
        return Nanoseconds(std::llround(number()));
    }
    [[nodiscard]] CpuId cpu() const { return whole(highest_cpu_number); }
    [[nodiscard]] CpuList cpus() const { return list(&JsonField::cpu); }

    template <typename Item> [[nodiscard]] std::vector<Item> list(Item (JsonField::*read)() const) const {
        require(value_.is_array(), "a list");
        std::vector<Item> items;
        for (const Json& item : value_) {
            items.push_back((JsonField(name_, item).*read)());
        }
        return items;
    }
    /// Null counts as absent.
    template <typename Visit> void each(Visit visit) const {
        require(value_.is_object(), "an object");
        for (const auto& [name, value] : value_.get_ref<const Json::object_t&>()) {
            if (!value.is_null()) {
                visit(JsonField(name, value));
            }
        }
    }
    [[nodiscard]] Facts facts() const {
        Facts facts;
        each([&facts](const JsonField& fact) {
            if (fact.value_.is_string()) { // A later version may add other kinds.
                facts[printable(fact.name())] = fact.word();
            }
        });
        return facts;
    }

private:
    static constexpr double largest_number = 1e30;

    std::string_view name_;
    const Json& value_;
};

} // namespace threadlat
