#pragma once

#include "app/gui/panels/option_field.h"
#include "app/gui/panels/question_list.h"
#include "core/questions/scenario.h"
#include "core/text/errors.h"

class QGridLayout;
class QSettings;
class QTreeWidget;

namespace threadlat::gui {

/// The question, the tests to tick, and every other option of `--batch`. The question gives the rest their defaults,
/// and each question keeps its own values.
class RunForm : public QWidget {
    Q_OBJECT

public:
    /// Some questions' defaults depend on the number of CPUs.
    RunForm(const Catalogue& catalogue, std::size_t cpus);

    /// Only those that differ from the defaults, as `--batch` would take them.
    [[nodiscard]] Facts options() const;
    void set_option(const std::string& name, const QString& text);
    /// Keeps only the question.
    void reset();

    [[nodiscard]] const Scenario& question() const;
    /// For the caller to place: the questions, and the chosen one's few inputs. The form itself has the rest.
    [[nodiscard]] QuestionList* questions() const { return scenario_; }
    [[nodiscard]] QWidget* inputs() const { return inputs_; }
    /// "Repeats: 8 · Idle time: 1ms"; empty if all is as the question has it.
    [[nodiscard]] QString describe_changes() const;

    /// Marks each field whose value cannot be read, and the one that the run's error names, if it names one.
    void mark_problems(const std::optional<OptionError>& of_run);

    void restore(const QSettings& settings);
    void remember(QSettings& settings) const;

Q_SIGNALS:
    void changed();

private:
    void add_tests();
    QWidget* option_fields();
    void change_question();
    void place_fields();
    void take_scenario();
    void tick_tests(const std::string& selection);
    [[nodiscard]] std::string selection() const;

    const Catalogue& catalogue_;
    std::size_t cpus_;
    QuestionList* scenario_;
    QWidget* inputs_;
    QGridLayout* other_options_;
    QTreeWidget* tests_;
    std::string asked_; ///< The question to which the fields' values belong.
    std::map<std::string, std::map<std::string, QString>> values_by_question_;
    std::string usual_selection_; ///< The question's.
    std::map<std::string, OptionField*> fields_;
};

} // namespace threadlat::gui
