#pragma once

#include <string>
#include <string_view>

namespace threadlat {

/// Linux gives a 64-bit Arm program no model name, only the numbers of the core's implementer and part, such as "0x41"
/// and "0xd0c". Those give "Arm Neoverse-N1". A part that is not known keeps its number.
std::string arm_model(std::string_view implementer, std::string_view part);

} // namespace threadlat
