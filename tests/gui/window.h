#pragma once

#include "app/gui/exports/picture_files.h"
#include "app/gui/main_window.h"
#include "app/gui/plots/curve_chart.h"
#include "app/gui/plots/drawing_view.h"
#include "tests/support/synthetic.h"

#include <QPushButton>
#include <QSettings>
#include <QTabWidget>
#include <QTemporaryDir>
#include <QTest>
#include <QTimer>
#include <gmock/gmock.h>

namespace threadlat::gui {

/// A shown window with settings and saved runs of its own.
class Window : public testing::Test {
protected:
    explicit Window(const Catalogue& tests = test::catalogue(), std::filesystem::path program = stock_program())
        : catalogue(tests), worker(as_worker(std::move(program))) {
        restart();
        // The window asks before some runs, and always if another test is measuring at the same time.
        QObject::connect(&answerer, &QTimer::timeout, [this] {
            if (auto* go_on = window->findChild<QPushButton*>("go-on")) {
                go_on->click();
            }
        });
        answerer.start(20);
    }

    void restart() {
        if (window) {
            window->close();
        }
        window = std::make_unique<MainWindow>(catalogue, worker, settings, RunStore(folder.filePath("runs")));
        window->resize(1024, 640);
        window->show();
    }

    template <typename Widget> Widget& find(const QString& name = {}) { return child_of<Widget>(*window, name); }

    /// Throws if there is none, which fails the test.
    template <typename Widget> static Widget& child_of(const QWidget& parent, const QString& name = {}) {
        auto* child = parent.findChild<Widget*>(name);
        if (child == nullptr) {
            throw std::runtime_error(std::string("there is no ") + Widget::staticMetaObject.className() + " " +
                                     name.toStdString());
        }
        return *child;
    }

    QTabWidget& tabs() { return find<QTabWidget>("pages"); }

    QStringList visible_tabs() {
        QStringList titles;
        for (int tab = 0; tab < tabs().count(); ++tab) {
            if (tabs().isTabVisible(tab)) {
                titles << tabs().tabText(tab);
            }
        }
        return titles;
    }

    /// Goes to the tab, and finds a widget on it.
    template <typename Widget> Widget& on_tab(const QString& title) {
        find<PageTabs>().show_nth(static_cast<int>(visible_tabs().indexOf(title)));
        EXPECT_EQ(tabs().tabText(tabs().currentIndex()), title);
        QTest::qWait(20);
        return child_of<Widget>(*tabs().currentWidget());
    }

    /// From the present tab's list of that name, as the user would.
    void choose(const QString& list, const QString& item) {
        for (QComboBox* box : tabs().currentWidget()->findChildren<QComboBox*>()) {
            if (box->accessibleName() == list) {
                ASSERT_GE(box->findText(item), 0) << item.toStdString();
                box->setCurrentText(item);
                Q_EMIT box->textActivated(item);
                return;
            }
        }
        ADD_FAILURE() << "this tab has no list called " << list.toStdString();
    }

    /// That of the present tab. It is a new one after each change.
    template <typename Kind> const Kind& explorer(const QString& view = {}) {
        return dynamic_cast<const Kind&>(*view_called(view).drawing().explorer);
    }

    /// With no name, the tab's main one.
    DrawingView& view_called(const QString& name = {}) {
        for (DrawingView* view : tabs().currentWidget()->findChildren<DrawingView*>()) {
            if (name.isEmpty() ? view->accessibleName() != "Distributions" : view->accessibleName() == name) {
                QApplication::processEvents(); // For its layout.
                view->widget()->repaint();
                return *view;
            }
        }
        throw std::runtime_error("this tab has no view called " + name.toStdString());
    }

    const CurveChart& cdf_on(const QString& title) {
        on_tab<DrawingView>(title);
        return explorer<CurveChart>();
    }

    QStringList curve_names() {
        QStringList names;
        std::ranges::transform(explorer<CurveChart>().plot().curves, std::back_inserter(names), &Curve::name);
        return names;
    }

    /// What it reads out there, as one text.
    static std::string point_at(DrawingView& view, QPointF place) {
        QMouseEvent move(QEvent::MouseMove, place, QPointF(), Qt::NoButton, {}, {});
        QApplication::sendEvent(view.widget(), &move);
        return words_under_the_pointer(view);
    }

    static std::string words_under_the_pointer(const DrawingView& view) {
        std::string words;
        for (const Readout::Line& line : view.readout().lines) {
            words += (words.empty() ? "" : " | ") + line.text.toStdString();
        }
        return words;
    }

    std::string ranking_on(const QString& title) {
        on_tab<DrawingView>(title);
        choose("View", "Ranking");
        return words_on(title);
    }

    /// All the words of the present tab's drawing.
    std::string words_on(const QString& title) {
        return on_tab<DrawingView>(title).accessibleDescription().toStdString();
    }

    void press(const QString& name) {
        QApplication::processEvents(); // A new button shows once the layout has placed it.
        for (QPushButton* button : window->findChildren<QPushButton*>()) {
            if (button->accessibleName() == name && button->isVisible()) {
                QTest::mouseClick(button, Qt::LeftButton);
                return;
            }
        }
        ADD_FAILURE() << "the window shows no button called " << name.toStdString();
    }

    bool becomes_idle() {
        return QTest::qWaitFor([this] { return !window->session().is_busy(); }, 60'000);
    }
    QString error() { return find<Banner>().isVisible() ? find<QLabel>("error").text() : QString(); }

    QString file_with(const QString& name, const std::string& text) {
        QFile file(folder.filePath(name));
        EXPECT_TRUE(file.open(QIODevice::WriteOnly));
        file.write(QByteArray::fromStdString(text));
        return file.fileName();
    }
    std::string exported(const QString& name) {
        window->export_to(folder.filePath(name));
        return test::file_text(platform::path_from_utf8(folder.filePath(name).toStdString()));
    }

    const Catalogue& catalogue;
    platform::Command worker;
    QTemporaryDir folder;
    QSettings settings{folder.filePath("settings.ini"), QSettings::IniFormat};
    std::unique_ptr<MainWindow> window;
    QTimer answerer;
};

} // namespace threadlat::gui
