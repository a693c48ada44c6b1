#include "app/gui/panels/run_form.h"

#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"
#include "core/questions/scenario.h"
#include "core/text/errors.h"

#include <QScrollArea>
#include <QSettings>
#include <QTreeWidget>
#include <QVBoxLayout>
#include <set>

namespace threadlat::gui {
namespace {

constexpr int id_role = Qt::UserRole;

QString key_for(std::string_view option) { return QStringLiteral("options/") + qt(option); }

} // namespace

RunForm::RunForm(const Catalogue& catalogue, std::size_t cpus)
    : catalogue_(catalogue), cpus_(std::max<std::size_t>(cpus, 1)), scenario_(new QuestionList),
      inputs_(new QWidget(this)), other_options_(new QGridLayout), tests_(new QTreeWidget) {
    (new QHBoxLayout(inputs_))->setContentsMargins({});
    add_tests();
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(tests_, 1);
    layout->addWidget(option_fields(), 3);
    change_question();
    connect(scenario_, &QListWidget::currentRowChanged, this, &RunForm::change_question);
    connect(tests_, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item->parent() == nullptr) { // A suite's tick follows each change among its tests.
            Q_EMIT changed();
        }
    });
}

void RunForm::add_tests() {
    tests_->setHeaderHidden(true);
    tests_->setFrameShape(QFrame::NoFrame);
    tests_->setAccessibleName(qt("Tests to run"));
    const auto fill = [](QTreeWidgetItem* item, std::string_view id, std::string_view title, const std::string& tip) {
        item->setText(0, qt(title));
        item->setData(0, id_role, qt(id));
        item->setToolTip(0, QStringLiteral("<p>%1</p>").arg(qt(tip).toHtmlEscaped()));
        item->setCheckState(0, Qt::Unchecked);
    };
    for (const Suite& suite : catalogue_.suites()) {
        auto* parent = new QTreeWidgetItem(tests_);
        parent->setFlags(parent->flags() | Qt::ItemIsAutoTristate);
        fill(parent, suite.id, suite.title, std::string(suite.description));
        for (const Test& test : suite.tests) {
            fill(new QTreeWidgetItem(parent), test.id, test.name, test.description + " (" + test.id + ")");
        }
    }
}

QWidget* RunForm::option_fields() {
    auto* page = new QWidget;
    auto* form = new QVBoxLayout(page);
    other_options_->setSpacing(8);
    form->addLayout(other_options_);
    form->setContentsMargins(6, 6, 6, 6);
    for (const OptionHelp& option : run_options(catalogue_)) {
        if (option.name != options::tests && option.name != options::scenario) {
            OptionField* field = fields_[std::string(option.name)] = make_option_field(option, catalogue_);
            connect(field, &OptionField::changed, this, &RunForm::changed);
        }
    }
    form->addStretch();
    auto* scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setWidget(page);
    return scroll;
}

std::string RunForm::selection() const {
    std::set<std::string> ticked;
    for (QTreeWidgetItemIterator item(tests_, QTreeWidgetItemIterator::Checked); *item != nullptr; ++item) {
        ticked.insert((*item)->data(0, id_role).toString().toStdString());
    }
    return catalogue_.selection_of([&ticked](const Test& test) { return ticked.contains(test.id); });
}

const Scenario& RunForm::question() const {
    return all_scenarios().at(static_cast<std::size_t>(scenario_->currentRow()));
}

void RunForm::change_question() {
    const std::string earlier = std::exchange(asked_, std::string(question().recipe.id));
    for (const auto& [name, field] : fields_) {
        const QSignalBlocker quiet(field);
        values_by_question_[earlier][name] = field->text();
        field->set_text({});
    }
    place_fields();
    take_scenario(); // First, since a field tells its values from its default.
    for (const auto& [name, text] : values_by_question_[asked_]) {
        if (!text.isEmpty()) {
            fields_.at(name)->set_text(text);
        }
    }
}

void RunForm::place_fields() {
    for (const auto& entry : fields_) {
        inputs_->layout()->removeWidget(entry.second);
        other_options_->removeWidget(entry.second);
    }
    constexpr int fields_abreast = 3;
    int place = 0;
    for (const OptionHelp& option : run_options(catalogue_)) {
        const auto field = fields_.find(std::string(option.name));
        if (field == fields_.end()) {
            continue;
        }
        if (std::ranges::count(question().inputs, option.name) != 0) {
            inputs_->layout()->addWidget(field->second);
        } else {
            other_options_->addWidget(field->second, place / fields_abreast, place % fields_abreast, Qt::AlignTop);
            ++place;
        }
    }
}

void RunForm::take_scenario() {
    Facts defaults =
        with_scenario({{std::string(options::scenario), std::string(question().recipe.id)}}, catalogue_, cpus_);
    for (const Sweep* sweep : catalogue_.sweeps()) {
        defaults.emplace(sweep->option, sweep->defaults);
    }
    for (const auto& [name, field] : fields_) {
        field->set_default(defaults[name].empty() ? words_for_default(name) : qt(defaults[name]));
    }
    tick_tests(defaults.try_emplace(std::string(options::tests), catalogue_.default_selection()).first->second);
    usual_selection_ = selection();
    Q_EMIT changed();
}

void RunForm::tick_tests(const std::string& selection) {
    const std::vector<std::string> ids = select_ids(selection, catalogue_.test_list().ids());
    const QSignalBlocker quiet(tests_);
    for (QTreeWidgetItemIterator item(tests_, QTreeWidgetItemIterator::NoChildren); *item != nullptr; ++item) {
        const bool is_chosen = std::ranges::count(ids, (*item)->data(0, id_role).toString().toStdString()) != 0;
        (*item)->setCheckState(0, is_chosen ? Qt::Checked : Qt::Unchecked);
    }
}

Facts RunForm::options() const {
    Facts chosen;
    if (scenario_->currentRow() > 0) {
        chosen[std::string(options::scenario)] = std::string(question().recipe.id);
    }
    if (const std::string tests = selection(); tests != usual_selection_) {
        chosen[std::string(options::tests)] = tests;
    }
    for (const auto& [name, field] : fields_) {
        if (const QString text = field->text(); !text.isEmpty()) {
            chosen[name] = text.toStdString();
        }
    }
    return chosen;
}

void RunForm::set_option(const std::string& name, const QString& text) {
    if (name == options::scenario) {
        const Scenario* named = find_scenario(text.toStdString());
        scenario_->setCurrentRow(named != nullptr ? static_cast<int>(named - all_scenarios().data()) : 0);
    } else if (name == options::tests) {
        tick_tests(text.toStdString());
        Q_EMIT changed();
    } else {
        fields_.at(name)->set_text(text);
    }
}

void RunForm::reset() {
    for (const auto& field : fields_) {
        field.second->set_text({});
    }
    take_scenario();
}

QString RunForm::describe_changes() const {
    QStringList changes;
    for (const auto& [name, text] : options()) {
        if (name == options::tests) {
            changes.prepend(qt("your own choice of tests"));
        } else if (name != options::scenario) {
            changes << QStringLiteral("%1: %2").arg(option_title(name), qt(text));
        }
    }
    return changes.join(QStringLiteral(" · "));
}

void RunForm::mark_problems(const std::optional<OptionError>& of_run) {
    for (const auto& [name, field] : fields_) {
        QString problem = of_run && of_run->option == name ? qt(of_run->problem) : QString();
        try {
            if (!field->text().isEmpty()) {
                parse_request({{name, field->text().toStdString()}}, catalogue_);
            }
        } catch (const OptionError& bad) {
            problem = qt(bad.problem);
        }
        field->mark(problem);
    }
}

void RunForm::restore(const QSettings& settings) {
    for (const OptionHelp& option : run_options(catalogue_)) {
        try {
            if (settings.contains(key_for(option.name))) {
                set_option(std::string(option.name), settings.value(key_for(option.name)).toStringList().join(u','));
            }
        } catch (const UsageError&) { // No test, or one from a later version.
            tick_tests(usual_selection_);
        }
    }
}

void RunForm::remember(QSettings& settings) const {
    const Facts chosen = options();
    for (const OptionHelp& option : run_options(catalogue_)) {
        const auto found = chosen.find(std::string(option.name));
        // A label describes one run. Kept, it would mislabel the run after the next BIOS change.
        if (found == chosen.end() || option.name == options::label) {
            settings.remove(key_for(option.name));
        } else {
            settings.setValue(key_for(option.name), qt(found->second));
        }
    }
}

} // namespace threadlat::gui
