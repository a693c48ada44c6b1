#include "core/analysis/compare/probe_readings.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace threadlat {
namespace {

constexpr double least_share_probed = 0.8;

bool was_taken(double reading) { return reading > 0; }

std::vector<double> readings_of(const std::vector<RunValue>& side, Figure probe) {
    std::vector<double> all;
    std::ranges::transform(side, std::back_inserter(all),
                           [probe](const RunValue& run) { return (*run.figures)[probe].value_or(0); });
    return all;
}

std::vector<double> only_taken(std::vector<double> readings) {
    std::erase_if(readings, std::not_fn(was_taken));
    return readings;
}

bool covers(const std::vector<double>& taken, std::size_t runs) {
    return std::ssize(taken) >= least_runs_in_a_state &&
           static_cast<double>(taken.size()) >= least_share_probed * static_cast<double>(runs);
}

bool reaches_around(const std::vector<double>& readings, double middle) {
    const auto [least, most] = std::ranges::minmax(readings);
    return least <= middle && middle <= most;
}

std::vector<double> scaled(std::vector<double> readings, const std::vector<double>& taken,
                           const ProbeReadings::Scale& scale) {
    const double mean =
        std::transform_reduce(taken.begin(), taken.end(), 0.0, std::plus{}, scale) / static_cast<double>(taken.size());
    for (double& reading : readings) {
        reading = was_taken(reading) ? scale(reading) : mean;
    }
    return readings;
}

} // namespace

ProbeReadings::ProbeReadings(Figure probe, const std::vector<RunValue>& base, const std::vector<RunValue>& next)
    : of_each_run_{.base = readings_of(base, probe), .next = readings_of(next, probe)},
      taken_{.base = only_taken(of_each_run_.base), .next = only_taken(of_each_run_.next)} {}

bool ProbeReadings::are_enough() const {
    return covers(taken_.base, of_each_run_.base.size()) && covers(taken_.next, of_each_run_.next.size());
}

bool ProbeReadings::overlap() const {
    return reaches_around(taken_.base, median(taken_.next)) && reaches_around(taken_.next, median(taken_.base));
}

TwoSides ProbeReadings::on_scale(const Scale& scale) const {
    return {.base = scaled(of_each_run_.base, taken_.base, scale),
            .next = scaled(of_each_run_.next, taken_.next, scale)};
}

TwoSides ProbeReadings::logarithms() const {
    return on_scale([](double reading) { return std::log(reading); });
}

} // namespace threadlat
