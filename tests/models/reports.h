#pragma once

#include "core/questions/reports.h"
#include "tests/models/machines.h"

namespace threadlat::models {

/// What a machine's owner gets for one question.
struct Reply {
    std::string command;
    std::string screen; ///< All that the command prints.
    Report card;
    Nanoseconds estimate{};
};

/// One for each scenario, and a further one for comparing two runs of the gate.
std::vector<Reply> replies_on(const ModelMachine& machine);

/// As the machine's file in tests/models/reports has them.
std::string as_text(const std::vector<Reply>& replies);

} // namespace threadlat::models
