#pragma once

#include "core/engine/request.h"

#include <QWidget>

class QBoxLayout;
class QLabel;

namespace threadlat::gui {

/// The control for one option, under its name and above any complaint about its value.
class OptionField : public QWidget {
    Q_OBJECT

public:
    /// As `--batch` would take it; empty while it is at its default.
    [[nodiscard]] virtual QString text() const = 0;
    virtual void set_text(const QString& text) = 0;
    /// What holds while the user has chosen nothing. It may be words, and no value.
    virtual void set_default(const QString& text) = 0;

    /// An empty problem takes the mark off.
    void mark(const QString& problem);

Q_SIGNALS:
    void changed();

protected:
    explicit OptionField(const OptionHelp& option);
    /// Names it for a screen reader, and places it.
    void add_control(QWidget* control, const QString& name = {});

private:
    QString help_;
    QLabel* title_;
    QLabel* problem_;
    QBoxLayout* controls_;
};

void ignore_the_wheel(QWidget& control);

/// Boxes to tick for a sweep of words, a list for a choice, a spinner for a count, and else text with suggestions.
OptionField* make_option_field(const OptionHelp& option, const Catalogue& catalogue);

} // namespace threadlat::gui
