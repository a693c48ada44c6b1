#include "app/gui/session/wording.h"

#include "core/files/csv_writer.h"
#include "core/questions/scenario.h"
#include "core/text/errors.h"
#include "core/text/words.h"

#include <QDateTime>
#include <QLocale>
#include <array>
#include <cmath>
#include <optional>

namespace threadlat::gui {
namespace {

struct OptionWords {
    std::string_view option;
    const char* title;
    const char* by_default = "";
};

constexpr auto option_words = std::to_array<OptionWords>({
    {"scenario", "Question"},
    {"tests", "Tests"},
    {"preset", "Thoroughness"},
    {"samples", "Samples of each test", "as needed"},
    {"time", "Time for each test", "as needed"},
    {"cpus", "CPUs", "all allowed"},
    {"threads", "Threads", "1, 2, 4 and so on"},
    {"hold", "Work inside the lock"},
    {"think", "Work outside the lock"},
    {"reads", "Share of reads"},
    {"gap", "Idle time"},
    {"spin", "Spin before sleeping"},
    {"period", "Frame rate or period"},
    {"placement", "Where threads run"},
    {"clients", "Clients"},
    {"load", "Background load"},
    {"priority", "Priority"},
    {"threshold", "Shortest stall", "10us"},
    {"parallel", "Pairs at once", "1"},
    {"repeat", "Repeats", "1"},
    {"label", "Name of the run", "automatic"},
});

std::optional<OptionWords> words_for(std::string_view option) {
    for (const OptionWords& words : option_words) {
        if (words.option == option) {
            return words;
        }
    }
    return std::nullopt;
}

} // namespace

QString tab_separated(QStringList cells) {
    for (QString& cell : cells) {
        cell = cell.simplified();
        if (!cell.isEmpty() && (cell.front() == u'"' || qt(formula_starts).contains(cell.front()))) {
            cell.prepend(u'\'');
        }
    }
    return cells.join(u'\t') + u'\n';
}

QString number_to_copy(double value) {
    QLocale locale = QLocale::system();
    locale.setNumberOptions(QLocale::OmitGroupSeparator);
    return locale.toString(std::round(value * 1000) / 1000, 'f', QLocale::FloatingPointShortest);
}

QString option_title(std::string_view option) {
    const auto words = words_for(option);
    return words ? qt(words->title) : qt(capitalised(std::string(option)));
}

QString words_for_default(std::string_view option) {
    const auto words = words_for(option);
    return words ? qt(words->by_default) : QString();
}

QString name_for_run(const Facts& typed) {
    const Scenario* scenario = scenario_of(typed);
    const bool has_own_tests = scenario == nullptr && typed.contains(std::string(options::tests));
    QStringList parts{has_own_tests ? qt("Chosen tests")
                                    : qt((scenario != nullptr ? *scenario : usual_scenario()).title)};
    for (const auto& [option, text] : typed) {
        if (option != options::scenario && option != options::tests && words_for(option)) {
            parts << qt(option) + u' ' + qt(text);
        }
    }
    return parts.join(QStringLiteral(", ")) +
           QDateTime::currentDateTime().toString(QStringLiteral(" · yyyy-MM-dd HH:mm"));
}

QString describe_error(const std::exception& error) {
    if (const auto* bad = dynamic_cast<const OptionError*>(&error)) {
        return QStringLiteral("%1: %2").arg(option_title(bad->option), qt(bad->problem));
    }
    return qt(capitalised(error.what()));
}

QString with_control(const std::string& sentence, const Remedy& remedy) {
    if (remedy.option.empty()) {
        return qt(sentence);
    }
    if (remedy.option.text() == options::tests) {
        return qt("%1 Under Tests, tick %2.").arg(qt(sentence), qt(remedy.value.text()));
    }
    if (remedy.value.empty()) {
        return qt("%1 See “%2”.").arg(qt(sentence), option_title(remedy.option.text()));
    }
    return qt("%1 Set “%2” to %3.").arg(qt(sentence), option_title(remedy.option.text()), qt(remedy.value.text()));
}

} // namespace threadlat::gui
