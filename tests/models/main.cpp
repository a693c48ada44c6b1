// With no argument, lists the model machines. With one, prints that machine's reports. With a scenario after it, plays
// that run's records at their real pace, for `threadlat -` to show. A third word, such as `fast`, leaves out the waits.
#include "core/files/result_file.h"
#include "tests/models/model_run.h"
#include "tests/models/reports.h"

#include <iostream>
#include <thread>

namespace threadlat::models {
namespace {

void play(const ModelMachine& machine, const std::string& scenario, bool waits) {
    const auto began = std::chrono::steady_clock::now();
    ModelRun(machine, {{"scenario", scenario}, {"label", "model"}})
        .play(1, [began, waits](const Record& record, Nanoseconds at) {
            std::this_thread::sleep_until(waits ? began + at : began);
            std::cout << encode_record(record) << std::flush;
        });
}

void obey(const std::vector<std::string>& words) {
    if (words.empty()) {
        for (const ModelMachine& machine : model_machines()) {
            std::cout << machine.name << '\n';
        }
    } else if (words.size() == 1) {
        std::cout << as_text(replies_on(model_machine(words[0])));
    } else {
        play(model_machine(words[0]), words[1], words.size() == 2);
    }
}

} // namespace
} // namespace threadlat::models

int main(int count, char** arguments) {
    try {
        threadlat::models::obey({arguments + 1, arguments + count});
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
