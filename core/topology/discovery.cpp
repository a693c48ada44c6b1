#include "core/topology/discovery.h"

#include "core/text/quantities.h"
#include "core/text/words.h"
#include "core/topology/arm_names.h"
#include "core/topology/core_kinds.h"
#include "platform/environment.h"
#include "platform/scheduler.h"

#include <algorithm>
#include <fmt/format.h>
#include <hwloc.h>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>

namespace threadlat {
namespace {

using Hwloc = std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)>;

Hwloc start_hwloc() {
    hwloc_topology_t handle = nullptr;
    if (hwloc_topology_init(&handle) != 0) {
        throw std::runtime_error("hwloc could not start");
    }
    return {handle, hwloc_topology_destroy};
}

/// Null if hwloc cannot read the machine.
Hwloc load_this_machine(Visits visits) {
    Hwloc hwloc = start_hwloc();
    if (visits == Visits::none) {
        hwloc_topology_set_components(hwloc.get(), HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    }
    if (hwloc_topology_load(hwloc.get()) != 0) {
        hwloc.reset();
    }
    return hwloc;
}

CpuList cpus_in(hwloc_const_bitmap_t set, const CpuList& known) {
    CpuList cpus;
    std::ranges::copy_if(known, std::back_inserter(cpus),
                         [set](CpuId cpu) { return hwloc_bitmap_isset(set, cpu) != 0; });
    return cpus;
}

void add_group(CpuGroups& groups, CpuList cpus) {
    const auto overlaps = [&cpus](const CpuList& other) {
        return std::ranges::find_first_of(other, cpus) != other.end();
    };
    if (!cpus.empty() && std::ranges::none_of(groups, overlaps)) {
        groups.push_back(std::move(cpus));
    }
}

std::optional<Level> level_of(hwloc_obj_type_t type) {
    constexpr std::array<hwloc_obj_type_t, level_count> types{HWLOC_OBJ_CORE, HWLOC_OBJ_L2CACHE,  HWLOC_OBJ_L3CACHE,
                                                              HWLOC_OBJ_DIE,  HWLOC_OBJ_NUMANODE, HWLOC_OBJ_PACKAGE};
    const auto place = static_cast<std::size_t>(std::ranges::find(types, type) - types.begin());
    return place < level_count ? std::optional(static_cast<Level>(place)) : std::nullopt;
}

std::vector<CoreKind> kinds_of(hwloc_topology_t handle, const CpuList& known) {
    const std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)> set(hwloc_bitmap_alloc(), hwloc_bitmap_free);
    const int count = hwloc_cpukinds_get_nr(handle, 0);
    std::vector<CoreKind> kinds;
    for (int index = 0; index < count; ++index) {
        unsigned info_count = 0;
        hwloc_info_s* infos = nullptr;
        hwloc_cpukinds_get_info(handle, static_cast<unsigned>(index), set.get(), nullptr, &info_count, &infos, 0);
        std::map<std::string_view, std::string_view> notes;
        for (const hwloc_info_s& info : std::span(infos, info_count)) {
            notes[info.name] = info.value;
        }
        if (CpuList cpus = cpus_in(set.get(), known); !cpus.empty()) {
            kinds.push_back({.cpus = std::move(cpus),
                             .core_type = std::string(notes["CoreType"]),
                             .top_mhz = to_number(notes["FrequencyMaxMHz"]),
                             .capacity = to_number(notes["LinuxCapacity"])});
        }
    }
    return kinds;
}

void read_kinds(hwloc_topology_t handle, Topology& topology) {
    const std::vector<CoreKind> kinds = in_order_of_speed(merge_favoured_cores(kinds_of(handle, topology.cpus)));
    for (std::size_t place = 0; place < kinds.size(); ++place) {
        topology.kinds.push_back(kinds[place].cpus);
        topology.kind_names.push_back(name_of_kind(kinds, place));
    }
    if (topology.kinds.empty()) {
        topology.kinds = {topology.cpus};
        topology.kind_names = {"Kind 1"};
    }
}

/// From the nearest object above the CPU that tells it.
std::string note_above(hwloc_obj_t pu, const char* name) {
    for (hwloc_obj_t object = pu; object != nullptr; object = object->parent) {
        if (const char* value = hwloc_obj_get_info_by_name(object, name)) {
            return printable(trim(value));
        }
    }
    return {};
}

void read_model(hwloc_obj_t pu, Topology& topology) {
    topology.vendor = note_above(pu, "CPUVendor");
    topology.model = note_above(pu, "CPUModel");
    if (const std::string part = note_above(pu, "CPUPart"); topology.model.empty() && !part.empty()) {
        topology.model = arm_model(note_above(pu, "CPUImplementer"), part);
    }
}

void read_l3_sizes(hwloc_topology_t handle, Topology& topology) {
    for (const CpuList& group : topology.groups(Level::l3)) {
        hwloc_obj_t above = hwloc_get_pu_obj_by_os_index(handle, group.front());
        while (above != nullptr && above->type != HWLOC_OBJ_L3CACHE) {
            above = above->parent;
        }
        topology.l3_bytes.push_back(above != nullptr ? above->attr->cache.size : 0);
    }
}

Topology flat_topology(const CpuList& cpus) {
    Topology topology{.cpus = cpus, .kinds = {cpus}, .kind_names = {"Kind 1"}};
    for (const CpuId cpu : cpus) {
        topology.groups(Level::core).push_back({cpu});
    }
    return topology;
}

Topology to_value(hwloc_topology_t handle) {
    Topology topology;
    std::vector<hwloc_obj_t> leaves;
    for (hwloc_obj_t pu = nullptr; (pu = hwloc_get_next_obj_by_type(handle, HWLOC_OBJ_PU, pu)) != nullptr;) {
        if (pu->os_index > highest_cpu_number) {
            throw std::runtime_error(fmt::format("a CPU's number is missing or above {}", highest_cpu_number));
        }
        leaves.push_back(pu);
        topology.cpus.push_back(pu->os_index);
    }
    std::ranges::sort(topology.cpus);
    if (topology.cpus.empty() || std::ranges::adjacent_find(topology.cpus) != topology.cpus.end()) {
        throw std::runtime_error("it has no CPU, or one CPU twice");
    }
    // Walk up from each CPU: with a sibling offline, cores lie at two depths and cannot be listed by type.
    for (hwloc_obj_t pu : leaves) {
        for (hwloc_obj_t object = pu; object != nullptr; object = object->parent) {
            if (const auto level = level_of(object->type)) {
                add_group(topology.groups(*level), cpus_in(object->cpuset, topology.cpus));
            }
            for (hwloc_obj_t node = object->memory_first_child; node != nullptr; node = node->next_sibling) {
                add_group(topology.groups(Level::numa), cpus_in(node->cpuset, topology.cpus));
            }
            if (object->sibling_rank != 0) { // An earlier CPU has been further up already.
                break;
            }
        }
    }
    for (const CpuId cpu : topology.cpus) {
        add_group(topology.groups(Level::core), {cpu});
    }
    for (CpuGroups& groups : topology.levels) {
        std::ranges::sort(groups);
    }
    read_model(leaves.front(), topology);
    read_l3_sizes(handle, topology);
    read_kinds(handle, topology);
    return topology;
}

} // namespace

Discovery discover_topology(Visits visits) {
    const CpuList inherited = platform::inherited_cpus();
    const bool may_visit_all = std::ranges::includes(inherited, platform::online_cpus());
    Discovery found;
    if (const Hwloc hwloc = load_this_machine(may_visit_all ? visits : Visits::none)) {
        found.topology = to_value(hwloc.get());
    }
    if (!topology_override() && !std::ranges::includes(found.topology.cpus, inherited)) {
        found.topology = flat_topology(inherited);
    }
    if (found.topology.cpus.empty()) {
        throw std::runtime_error("hwloc could not read the topology that its variables name");
    }
    const auto lacks = [&found](Level level) { return found.topology.groups(level).empty(); };
    found.is_flat = lacks(Level::package) && lacks(Level::l2) && !topology_override();
    if (found.topology.model.empty() && !topology_override()) {
        found.topology.model = printable(trim(platform::cpu_model()));
        found.topology.vendor = platform::cpu_vendor();
    }
    return found;
}

std::uint64_t last_level_cache_bytes(const CpuList& cpus) {
    const Hwloc hwloc = load_this_machine(Visits::none);
    if (!hwloc) {
        return 0;
    }
    std::set<hwloc_obj_t> counted;
    std::uint64_t bytes = 0;
    for (const CpuId cpu : cpus) {
        hwloc_obj_t last = nullptr;
        for (hwloc_obj_t above = hwloc_get_pu_obj_by_os_index(hwloc.get(), cpu); above != nullptr;
             above = above->parent) {
            last = hwloc_obj_type_is_dcache(above->type) != 0 ? above : last;
        }
        if (last != nullptr && counted.insert(last).second) {
            bytes += last->attr->cache.size;
        }
    }
    return bytes;
}

std::optional<std::string> topology_override() {
    for (const char* name : {"HWLOC_SYNTHETIC", "HWLOC_XMLFILE", "HWLOC_FSROOT", "HWLOC_CPUID_PATH"}) {
        if (platform::environment_variable(name)) {
            return name;
        }
    }
    return std::nullopt;
}

Topology topology_from_xml(std::string xml) {
    constexpr std::string_view version_3 = "<topology version=\"3.";
    const auto newer = xml.find(version_3);
    if (xml.find("<topology") == std::string::npos) {
        throw std::runtime_error("it is not hwloc XML; write one with: lstopo topology.xml");
    }
    if (xml.find("</topology>") == std::string::npos) {
        throw std::runtime_error("the XML is cut short: it has no closing </topology>");
    }
    if (newer != std::string::npos && HWLOC_API_VERSION < 0x30000) {
        // Version 3 moved the machine-wide notes to the end and changed nothing else that is read here.
        xml[newer + version_3.size() - 2] = '2';
        const auto end = xml.rfind("</topology>");
        const auto last_object = xml.rfind("</object>");
        const auto last_kind = xml.rfind("</cpukind>");
        const auto notes = xml.find("<info ", last_kind != std::string::npos ? last_kind : last_object);
        if (end != std::string::npos && notes < end) {
            xml.erase(notes, end - notes);
        }
    }
    const Hwloc hwloc = start_hwloc();
    if (hwloc_topology_set_xmlbuffer(hwloc.get(), xml.c_str(), static_cast<int>(xml.size() + 1)) != 0 ||
        hwloc_topology_load(hwloc.get()) != 0) {
        throw std::runtime_error(
            newer != std::string::npos
                ? "it is hwloc 3's XML, which this hwloc cannot read; export it with: lstopo --export-xml-flags v2"
                : "hwloc cannot read it: the XML is damaged");
    }
    return to_value(hwloc.get());
}

Topology synthetic_topology(const std::string& description) {
    const Hwloc hwloc = start_hwloc();
    if (hwloc_topology_set_synthetic(hwloc.get(), description.c_str()) != 0 || hwloc_topology_load(hwloc.get()) != 0) {
        throw std::runtime_error("hwloc cannot read the description " + in_quotes(description));
    }
    return to_value(hwloc.get());
}

} // namespace threadlat
