#pragma once

#include "app/gui/session/shown.h"

#include <QWidget>

class QLabel;
class QSpinBox;
class QTreeWidget;

namespace threadlat::gui {

/// The groups of cores, each with its list and its mask to copy, and the best so many CPUs as `advise` gives them.
class GroupsPanel : public QWidget {
    Q_OBJECT

public:
    GroupsPanel();
    void set_map(std::shared_ptr<const Document> document, const std::string& test);

    /// For a spreadsheet.
    [[nodiscard]] QString text() const;

private:
    void list_groups();

    std::shared_ptr<const Document> document_;
    std::string test_;
    QTreeWidget* list_;
    QSpinBox* count_;
    QLabel* reason_;
};

} // namespace threadlat::gui
