#include "app/gui/exports/plot_command.h"
#include "app/gui/main_window.h"
#include "app/gui/plots/theme.h"
#include "app/gui/start_up.h"
#include "core/questions/scenario.h"
#include "core/suites/stock_suites.h"
#include "core/text/errors.h"
#include "core/text/words.h"
#include "platform/environment.h"
#include "platform/interrupt.h"
#include <QSettings>

namespace threadlat::gui {
namespace {

/// Anything but files is a job for `threadlat`, which starts this program again if it needs it.
bool is_for_the_command(const std::vector<std::string>& words) {
    constexpr std::array commands{"topology", "show", "compare", "advise", "plot"};
    if (words.empty() || words[0] == "--" || words[0].starts_with("--plot=")) {
        return false;
    }
    return std::ranges::count(commands, words[0]) != 0 ||
           std::ranges::any_of(words, [](const std::string& word) { return word.size() > 1 && word[0] == '-'; });
}

/// Reads what `threadlat` passes on: its options as `--name=value`, then `--` and the files. A file's name need not
/// be UTF-8, so none of this goes through QString.
PlotRequest read_words(const std::vector<std::string>& words) {
    PlotRequest request;
    bool only_files = false;
    for (const std::string& word : words) {
        const auto equals = word.find('=');
        if (only_files || !word.starts_with("--")) {
            request.files.push_back(word);
        } else if (word == "--") {
            only_files = true;
        } else if (equals != std::string::npos) {
            request.options.emplace(word.substr(2, equals - 2), word.substr(equals + 1));
        } else {
            throw UsageError("see threadlat --help");
        }
    }
    return request;
}

int run(int argc, char** argv) {
    const std::vector<std::string> words = platform::command_line(argc, argv);
    const bool plots = !words.empty() && words[0].starts_with("--plot=");
    if (is_for_the_command(words) || (!plots && !platform::has_display())) {
        platform::attach_to_parent_console();
        platform::leave_interrupts_to_child();
        const bool from_command = !words.empty() && words[0] == "--";
        return platform::hand_over_to(
            {.program = stock_program(), .arguments = {words.begin() + (from_command ? 1 : 0), words.end()}});
    }
    platform::survive_write_errors();
    const PlotRequest request = read_words(words);
    if (plots && request.files.empty()) {
        throw UsageError("see threadlat --help");
    }
    const auto application = start_qt(argv, plots);
    apply_theme(plots ? Theme::light : Theme::system);
    const Catalogue catalogue(stock_suites(), all_recipes());
    if (plots) {
        plot_files(request, catalogue);
        return 0;
    }
    QSettings settings(QSettings::IniFormat, QSettings::UserScope, QStringLiteral("threadlat"),
                       QStringLiteral("threadlat"));
    MainWindow window(catalogue, as_worker(stock_program()), settings, RunStore(RunStore::usual_folder()));
    window.show();
    window.open_files(request.files);
    return QApplication::exec();
}

} // namespace
} // namespace threadlat::gui

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): only if the error cannot be written either
    using namespace threadlat;
    try {
        return gui::run(argc, argv);
    } catch (const std::exception& error) {
        platform::File::standard_error().write("threadlat: error: " + printable(error.what()) + "\n");
        return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
    }
}
