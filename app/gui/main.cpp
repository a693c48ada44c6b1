#include "app/gui/exports/plot_command.h"
#include "app/gui/main_window.h"
#include "app/gui/theme.h"
#include "core/text/errors.h"
#include "core/text/words.h"
#include "platform/environment.h"
#include "platform/interrupt.h"

#include <QApplication>
#include <QCommandLineParser>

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

int run(int argc, char** argv) {
    const std::vector<std::string> words = platform::command_line(argc, argv);
    const bool plots = !words.empty() && words[0].starts_with("--plot=");
    if (is_for_the_command(words) || (!plots && !platform::has_display())) {
        platform::attach_to_parent_console();
        const bool from_command = !words.empty() && words[0] == "--";
        return platform::hand_over_to(
            {.program = own_worker().program, .arguments = {words.begin() + (from_command ? 1 : 0), words.end()}});
    }
    platform::survive_write_errors();
    if (plots) {
        qputenv("QT_QPA_PLATFORM", platform::headless_qt_platform());
        qputenv("QT_QPA_PLATFORMTHEME", "");
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
            if (type == QtFatalMsg ||
                type == QtCriticalMsg) { // Its warnings are about a desktop that `plot` does not need.
                platform::File::standard_error().write(message.toStdString() + "\n");
            }
        });
    }
    int only_the_name = 1; // Qt would take a file called -style for an option of its own.
    const QApplication application(only_the_name, argv);
    QApplication::setApplicationName(QStringLiteral("threadlat"));
    QApplication::setDesktopFileName(QStringLiteral("io.github.threadlat.threadlat"));
    QApplication::setWindowIcon(QIcon(QStringLiteral(":/icon.png")));
    QApplication::setCursorFlashTime(0); // No timer may wake the window during a run.
    apply_theme(plots ? Theme::light : Theme::system);

    QStringList arguments{QStringLiteral("threadlat-gui")};
    std::ranges::transform(words, std::back_inserter(arguments), qt);
    QCommandLineParser parser;
    for (const char* name : {"plot", "tests", "topology"}) {
        parser.addOption({QLatin1String(name), {}, QStringLiteral("value")});
    }
    if (!parser.parse(arguments) || (plots && parser.positionalArguments().empty())) {
        throw UsageError("see threadlat --help");
    }
    if (plots) {
        plot_files(parser.positionalArguments(), parser.value(QStringLiteral("tests")),
                   parser.value(QStringLiteral("topology")), parser.value(QStringLiteral("plot")));
        return 0;
    }
    QSettings settings(QSettings::IniFormat, QSettings::UserScope, QStringLiteral("threadlat"),
                       QStringLiteral("threadlat"));
    MainWindow window(settings, RunStore(RunStore::usual_folder()));
    window.show();
    window.open(parser.positionalArguments());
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
