#include "app/gui/pages/page.h"

namespace threadlat::gui {
namespace {

constexpr const char* picked = "picked";

} // namespace

void Page::set_shown(Shown shown) {
    shown_ = std::move(shown);
    stale_ = !isVisible();
    if (!stale_) {
        refresh();
    }
}

void Page::showEvent(QShowEvent* /*event*/) {
    if (std::exchange(stale_, false)) {
        refresh();
    }
}

QComboBox* Page::add_choice(const QString& name, const QStringList& items) {
    auto* box = new QComboBox(this);
    box->setAccessibleName(name);
    box->setToolTip(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->addItems(items);
    connect(box, &QComboBox::textActivated, this, [this, box](const QString& text) {
        pick_choice(*box, text);
        refresh();
    });
    return box;
}

QLabel* plain_label(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QPushButton* button_for(const QString& words, const QObject* receiver, const std::function<void()>& action) {
    auto* button = new QPushButton(words);
    button->setAccessibleName(words);
    QObject::connect(button, &QPushButton::clicked, receiver, action);
    return button;
}

void pick_choice(QComboBox& box, const QString& item) { box.setProperty(picked, item); }

void set_choices(QComboBox& box, const QStringList& items, const QString& usual) {
    bool same = box.count() == items.size();
    for (int i = 0; same && i < box.count(); ++i) {
        same = box.itemText(i) == items[i];
    }
    if (!same) {
        box.clear();
        box.addItems(items);
    }
    const QString wanted = box.property(picked).toString();
    box.setCurrentText(items.contains(wanted) ? wanted : usual);
    box.setVisible(items.size() > 1);
}

} // namespace threadlat::gui
