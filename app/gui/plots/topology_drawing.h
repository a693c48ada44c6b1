#pragma once

#include "app/gui/plots/drawing.h"
#include "core/topology/topology.h"

namespace threadlat::gui {

/// The whole machine in any room: a box for each L3 group, with a tile for each core and a part of it for each of its
/// CPUs. The `chosen` ones are in colour. A click picks a CPU, by its number.
Drawing topology_drawing(const Topology& topology, const CpuList& chosen);

} // namespace threadlat::gui
