#include "app/gui/panels/option_field.h"

#include "app/gui/pages/page.h"
#include "app/gui/plots/theme.h"
#include "core/text/words.h"
#include "core/wording/plain_names.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QEvent>
#include <QLineEdit>
#include <QSpinBox>

namespace threadlat::gui {
namespace {

/// The wheel scrolls the page, and never changes a value on its way past.
class WheelGuard final : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        const bool is_wheel = event->type() == QEvent::Wheel;
        if (is_wheel) {
            event->ignore(); // Which passes it on to the parent.
        }
        return is_wheel;
    }
};

class TextField final : public OptionField {
public:
    TextField(const OptionHelp& option, const QStringList& suggestions) : OptionField(option), edit_(new QLineEdit) {
        edit_->setObjectName(qt(option.name));
        connect(edit_, &QLineEdit::textChanged, this, &OptionField::changed);
        if (suggestions.empty()) {
            add_control(edit_);
            return;
        }
        auto* box = new QComboBox;
        box->addItems(suggestions);
        box->setLineEdit(edit_);
        box->setInsertPolicy(QComboBox::NoInsert);
        box->setCompleter(nullptr);
        box->setCurrentIndex(-1);
        add_control(box);
    }

    [[nodiscard]] QString text() const override { return edit_->text().trimmed(); }
    void set_text(const QString& text) override { edit_->setText(text); }
    void set_default(const QString& text) override { edit_->setPlaceholderText(text); }

private:
    QLineEdit* edit_;
};

/// Zero stands for the default.
class CountField final : public OptionField {
public:
    CountField(const OptionHelp& option, int most) : OptionField(option), box_(new QSpinBox) {
        box_->setRange(0, most);
        box_->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
        connect(box_, &QSpinBox::valueChanged, this, &OptionField::changed);
        add_control(box_);
    }

    [[nodiscard]] QString text() const override {
        return box_->value() == 0 ? QString() : QString::number(box_->value());
    }
    void set_text(const QString& text) override { box_->setValue(text.toInt()); }
    void set_default(const QString& text) override { box_->setSpecialValueText(text); }

private:
    QSpinBox* box_;
};

/// Its first choice is the default.
class ChoiceField final : public OptionField {
public:
    ChoiceField(const OptionHelp& option, std::span<const std::string_view> words)
        : OptionField(option), box_(new QComboBox) {
        for (const std::string_view word : words) {
            box_->addItem(qt(capitalised(std::string(word))), qt(word));
        }
        connect(box_, &QComboBox::currentIndexChanged, this, &OptionField::changed);
        add_control(box_);
    }

    [[nodiscard]] QString text() const override {
        return box_->currentIndex() > 0 ? box_->currentData().toString() : QString();
    }
    void set_text(const QString& text) override { box_->setCurrentIndex(std::max(0, box_->findData(text))); }
    void set_default(const QString& /*text*/) override {}

private:
    QComboBox* box_;
};

class TicksField final : public OptionField {
public:
    TicksField(const OptionHelp& option, const Sweep& sweep) : OptionField(option) {
        for (const std::string_view word : sweep.words) {
            const SweepValue value = std::string(word);
            auto* box = new QCheckBox(qt(capitalised(plain_value(sweep, &value))));
            box->setObjectName(qt(word));
            connect(box, &QCheckBox::clicked, this, [this] { set_text(ticked().join(u',')); });
            add_control(box, box->text());
            boxes_ << box;
        }
    }

    [[nodiscard]] QString text() const override { return chosen_ == default_ ? QString() : chosen_; }
    void set_text(const QString& text) override {
        tick(text);
        chosen_ = ticked().join(u',');
        if (chosen_.isEmpty() || chosen_ == default_) { // A run needs at least one.
            chosen_.clear();
            tick(default_);
        }
        Q_EMIT changed();
    }
    void set_default(const QString& text) override {
        default_ = text;
        tick(chosen_.isEmpty() ? default_ : chosen_);
    }

private:
    void tick(const QString& text) {
        const QStringList words = text.toLower().remove(u' ').split(u',');
        for (QCheckBox* box : boxes_) {
            box->setChecked(words.contains(box->objectName()));
        }
    }
    [[nodiscard]] QStringList ticked() const {
        QStringList words;
        for (const QCheckBox* box : boxes_) {
            if (box->isChecked()) {
                words << box->objectName();
            }
        }
        return words;
    }

    QList<QCheckBox*> boxes_;
    QString chosen_;
    QString default_;
};

/// Each value of the example by itself, and then all of them as a sweep.
QStringList suggestions_for(const Sweep& sweep) {
    QStringList suggestions = qt(sweep.example).split(u',') << qt(sweep.example);
    suggestions.removeDuplicates();
    return suggestions;
}

} // namespace

OptionField::OptionField(const OptionHelp& option)
    : help_(qt(option.help)), title_(plain_label(option_title(option.name))), problem_(plain_label()),
      controls_(new QVBoxLayout(this)) {
    setObjectName(qt(option.name));
    setToolTip(QStringLiteral("<p>%1</p>").arg(help_.toHtmlEscaped()));
    problem_->setObjectName(QStringLiteral("problem"));
    problem_->setWordWrap(true);
    problem_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    problem_->setStyleSheet(QStringLiteral("background: #a8323c; color: white; padding: 3px; border-radius: 3px"));
    problem_->hide();
    controls_->setContentsMargins({});
    controls_->setSpacing(2);
    controls_->addWidget(title_);
    controls_->addWidget(problem_);
}

void OptionField::add_control(QWidget* control, const QString& name) {
    control->setAccessibleName(name.isEmpty() ? title_->text() : title_->text() + QStringLiteral(": ") + name);
    control->setAccessibleDescription(help_);
    control->setFocusPolicy(Qt::StrongFocus);
    ignore_the_wheel(*control);
    if (focusProxy() == nullptr) {
        setFocusProxy(control);
    }
    control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    controls_->insertWidget(controls_->count() - 1, control);
}

void OptionField::mark(const QString& problem) {
    problem_->setText(problem);
    problem_->setVisible(!problem.isEmpty());
}

void ignore_the_wheel(QWidget& control) { control.installEventFilter(new WheelGuard(&control)); }

OptionField* make_option_field(const OptionHelp& option, const Catalogue& catalogue) {
    const auto sweep = std::ranges::find(catalogue.sweeps(), option.name, &Sweep::option);
    if (sweep != catalogue.sweeps().end()) {
        if ((*sweep)->unit == Sweep::Unit::word) {
            return new TicksField(option, **sweep);
        }
        return new TextField(option, suggestions_for(**sweep));
    }
    if (option.name == options::preset) {
        return new ChoiceField(option, preset_names);
    }
    if (option.name == options::repeat || option.name == options::samples) {
        return new CountField(option, static_cast<int>(option.name == options::repeat ? most_repeats : most_samples));
    }
    const std::map<std::string_view, QStringList> suggestions{{options::time, {"100ms", "1s", "10s"}},
                                                              {options::threshold, {"1us", "10us", "100us"}},
                                                              {options::parallel, {"1", "auto"}}};
    return new TextField(option, suggestions.contains(option.name) ? suggestions.at(option.name) : QStringList());
}

} // namespace threadlat::gui
