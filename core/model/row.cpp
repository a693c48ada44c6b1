#include "core/model/row.h"

namespace threadlat {

std::optional<double> Figures::operator[](Figure figure) const {
    double value = absent;
    if (const auto place = static_cast<std::size_t>(figure); place < usual_.size()) {
        value = usual_[place];
    } else if (const auto found = std::ranges::find(rarer_, figure, &std::pair<Figure, double>::first);
               found != rarer_.end()) {
        value = found->second;
    }
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

void Figures::set(Figure figure, std::optional<double> value) {
    if (const auto place = static_cast<std::size_t>(figure); place < usual_.size()) {
        usual_[place] = value.value_or(absent);
        return;
    }
    std::erase_if(rarer_, [figure](const auto& entry) { return entry.first == figure; });
    if (value) {
        rarer_.emplace_back(figure, *value);
    }
}

bool Figures::operator==(const Figures& other) const {
    for (std::size_t place = 0; place < figure_names.size(); ++place) {
        if (const auto figure = static_cast<Figure>(place); (*this)[figure] != other[figure]) {
            return false;
        }
    }
    return true;
}

} // namespace threadlat
