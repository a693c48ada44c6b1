#include "app/gui/panels/menus.h"

#include "app/gui/panels/help.h"
#include "app/gui/plots/theme.h"
#include "app/gui/session/wording.h"

#include <QActionGroup>
#include <QMenu>
#include <QSettings>
#include <QShortcut>

namespace threadlat::gui {
namespace {

constexpr int tabs_with_keys = 9;
constexpr const char* theme_key = "window/theme";

void add_tabs(QMenu& menu, PageTabs& tabs) {
    for (int place = 0; place < tabs_with_keys; ++place) {
        new QShortcut(qt("Ctrl+%1").arg(place + 1), &tabs, &tabs, [&tabs, place] { tabs.show_nth(place); });
    }
    QList<QAction*> actions;
    for (int tab = 0; tab < tabs.count(); ++tab) {
        actions << menu.addAction(tabs.tabText(tab), &tabs, [&tabs, tab] { tabs.setCurrentIndex(tab); });
    }
    QObject::connect(&menu, &QMenu::aboutToShow, &tabs, [&tabs, actions] {
        for (int tab = 0, place = 0; tab < tabs.count(); ++tab) {
            place += tabs.isTabVisible(tab) ? 1 : 0;
            actions[tab]->setVisible(tabs.isTabVisible(tab));
            actions[tab]->setText(tabs.tabText(tab) +
                                  (place <= tabs_with_keys ? u'\t' + qt("Ctrl+%1").arg(place) : QString()));
        }
    });
}

void add_themes(QMenu& menu, QSettings& settings) {
    auto* themes = new QActionGroup(&menu);
    for (const auto& [theme, key, title] :
         {std::tuple(Theme::system, "system", qt("&System colours")), std::tuple(Theme::light, "light", qt("&Light")),
          std::tuple(Theme::dark, "dark", qt("&Dark"))}) {
        QAction* action = themes->addAction(menu.addAction(title, &menu, [&settings, chosen = theme, name = key] {
            apply_theme(chosen);
            settings.setValue(theme_key, name);
        }));
        action->setCheckable(true);
        action->setChecked(settings.value(theme_key, "system") == QLatin1String(key));
        if (action->isChecked() && theme != Theme::system) {
            apply_theme(theme);
        }
    }
}

} // namespace

void fill_view_menu(QMenu& menu, PageTabs& tabs, QSettings& settings) {
    add_tabs(menu, tabs);
    menu.addSeparator();
    add_themes(menu, settings);
}

void fill_help_menu(QMenu& menu, QWidget& window) {
    menu.addAction(qt("&Terms"), Qt::Key_F1, &window, [&window] { show_terms(&window); })
        ->setObjectName(QStringLiteral("terms"));
    menu.addAction(qt("&About threadlat"), &window, [&window] { show_about(&window); });
}

} // namespace threadlat::gui
