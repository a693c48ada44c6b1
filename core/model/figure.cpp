#include "core/model/figure.h"

#include "core/model/code.h"

#include <algorithm>
#include <cmath>

namespace threadlat {
namespace {

/// Past the last if it is no stock figure's.
std::size_t place_of_figure(std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(stock_figures, name, &FigureColumn::name) -
                                    stock_figures.begin());
}

std::optional<double> if_finite(double value) { return std::isfinite(value) ? std::optional(value) : std::nullopt; }

} // namespace

bool is_own_figure(std::string_view name) {
    return name.starts_with(own_figure_prefix) &&
           name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

FigureColumn own_figure(std::string_view name) {
    using Unit = FigureColumn::Unit;
    const std::string_view title = name.substr(own_figure_prefix.size());
    for (const auto& [ending, unit] : {std::pair("_ns", Unit::time), std::pair("_share", Unit::share)}) {
        if (title.ends_with(ending)) {
            return {.name = name, .title = title.substr(0, title.rfind('_')), .unit = unit};
        }
    }
    return {.name = name, .title = title, .unit = Unit::ratio};
}

std::optional<double> Figures::operator[](Figure figure) const {
    const auto place = static_cast<std::size_t>(figure);
    return place < usual_count ? if_finite(usual_[place]) : (*this)[column_of(figure).name];
}

void Figures::set(Figure figure, std::optional<double> value) {
    if (const auto place = static_cast<std::size_t>(figure); place < usual_count) {
        usual_[place] = value.value_or(absent);
    } else {
        set(column_of(figure).name, value);
    }
}

std::optional<double> Figures::operator[](std::string_view name) const {
    if (const auto found = std::ranges::find(rarer_, name, &Named::first); found != rarer_.end()) {
        return found->second;
    }
    const std::size_t place = place_of_figure(name);
    return place < usual_count ? if_finite(usual_[place]) : std::nullopt;
}

void Figures::set(std::string_view name, std::optional<double> value) {
    std::erase_if(rarer_, [name](const Named& entry) { return entry.first == name; });
    if (value && std::isfinite(*value)) {
        rarer_.emplace(std::ranges::lower_bound(rarer_, name, {}, &Named::first), shared_copy(name), *value);
    }
}

std::vector<std::string_view> Figures::own_names() const {
    std::vector<std::string_view> names;
    for (const Named& entry : rarer_) {
        if (entry.first.starts_with(own_figure_prefix)) {
            names.push_back(entry.first);
        }
    }
    return names;
}

bool Figures::operator==(const Figures& other) const {
    return rarer_ == other.rarer_ && std::ranges::equal(usual_, other.usual_, {}, if_finite, if_finite);
}

} // namespace threadlat
