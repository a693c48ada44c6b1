#pragma once

#include <QListWidget>

namespace threadlat::gui {

/// The scenarios in their order, each with a sketch of its picture, its question and its estimated time.
class QuestionList : public QListWidget {
    Q_OBJECT

public:
    QuestionList();
    void set_estimate(int place, const QString& time);
};

} // namespace threadlat::gui
