#pragma once

#include "app/gui/views/picture.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>

namespace threadlat::gui {

/// A tab. It does its work only while it can be seen.
class Page : public QWidget {
    Q_OBJECT

public:
    void set_shown(Shown shown);
    /// Empty while there is nothing to draw.
    [[nodiscard]] virtual std::optional<Picture> picture() const { return std::nullopt; }

    /// What it shows, for the clipboard. Throws std::runtime_error.
    [[nodiscard]] virtual QString text() const { return card_as_text(shown_); }

protected:
    virtual void refresh() = 0;
    void showEvent(QShowEvent* event) override;

    [[nodiscard]] const Shown& shown() const { return shown_; }
    /// A list that refreshes the page when the user picks from it.
    QComboBox* add_choice(const QString& name, const QStringList& items = {});

private:
    Shown shown_;
    bool stale_ = true;
};

/// A label that never takes its text for markup.
QLabel* plain_label(const QString& text = {});

/// Named for a screen reader.
QPushButton* button_for(const QString& words, const QObject* receiver, const std::function<void()>& action);

/// As if the user had picked it.
void pick_choice(QComboBox& box, const QString& item);

/// Keeps what the user picked if it is still there, and otherwise picks `usual`. Hides a list with no choice in it.
void set_choices(QComboBox& box, const QStringList& items, const QString& usual);

} // namespace threadlat::gui
