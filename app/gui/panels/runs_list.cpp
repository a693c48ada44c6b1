#include "app/gui/panels/runs_list.h"

#include "app/gui/session/wording.h"
#include "core/engine/supervisor.h"
#include "core/engine/topology_trial.h"
#include "core/files/input.h"

#include <QAction>
#include <QApplication>
#include <QMessageBox>
#include <QMouseEvent>
#include <QSettings>

namespace threadlat::gui {

namespace {

constexpr const char* opened_key = "window/opened";
constexpr const char* topologies_key = "window/opened-topologies";
constexpr const char* names_key = "window/opened-names";
constexpr qsizetype most_remembered = 20;

} // namespace

struct RunsList::Item : QListWidgetItem {
    Item(const QString& title, QString file, bool saved)
        : QListWidgetItem(title), name(title), path(std::move(file)), is_saved_run(saved) {
        setFlags(flags() | Qt::ItemIsUserCheckable | Qt::ItemIsEditable);
        setCheckState(Qt::Unchecked);
    }

    using Question = std::pair<Facts, std::string>;

    /// Its options and its chip. Of a file that is not shown, only the first line is read.
    const Question& question() {
        if (document) {
            asked = {document->header().options, document->topology().model};
        } else if (!asked) {
            const RunHeader header = load_header(path.toStdString()).value_or(RunHeader{});
            asked = {header.options, header.topology.model};
        }
        return asked.value();
    }

    std::optional<Question> asked;
    QString name;
    QString path;
    bool is_saved_run;
    bool is_unreadable = false;
    QString topology_file;
    std::shared_ptr<Document> document; ///< Read when it is first shown.
};

RunsList::RunsList(const Catalogue& catalogue, RunStore store) : catalogue_(catalogue), store_(std::move(store)) {
    setAccessibleName(qt("Runs; tick several to compare them"));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWordWrap(true);
    setEditTriggers(DoubleClicked);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction(qt("&Rename run"), Qt::Key_F2, this, &RunsList::rename_current)->setShortcutContext(Qt::WidgetShortcut);
    addAction(qt("&Delete run"), QKeySequence::Delete, this, &RunsList::remove_current)
        ->setShortcutContext(Qt::WidgetShortcut);
    for (const QString& path : store_.paths()) {
        addItem(new Item(RunStore::name_of(path), path, true));
    }
    connect(this, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) { on_changed(item_at(row(item))); });
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
        connect(this, signal, this, [this](QListWidgetItem* item) {
            if (!std::exchange(click_ticked_, false)) {
                Q_EMIT chosen();
                show_item(item_at(row(item)), false);
            }
        });
    }
}

RunsList::Item& RunsList::item_at(int row) const { return dynamic_cast<Item&>(*item(row)); }

void RunsList::mousePressEvent(QMouseEvent* event) {
    click_ticked_ = false;
    QListWidget::mousePressEvent(event);
    if (const QListWidgetItem* item = itemAt(event->pos());
        item != nullptr && event->button() == Qt::RightButton && item->checkState() == Qt::Unchecked) {
        show_item(item_at(row(item)), false); // Its menu acts on what is shown.
    }
}

void RunsList::add(const std::shared_ptr<Document>& document, const QString& path, bool is_saved_run, bool beside) {
    for (int row = count() - 1; row >= 0 && !path.isEmpty(); --row) { // A file that is opened again is listed once.
        Item& earlier = item_at(row);
        const bool is_being_compared = beside && earlier.checkState() == Qt::Checked;
        if (earlier.path == path && !earlier.is_saved_run && !is_being_compared) {
            std::erase(ticked_, &earlier);
            delete &earlier;
        }
    }
    auto* added = new Item(document->name(), path, is_saved_run);
    added->document = document;
    insertItem(0, added);
    setCurrentItem(added);
    show_item(*added, beside);
}

void RunsList::forget_file_of(const Document& document) {
    for (int row = 0; row < count(); ++row) {
        if (Item& each = item_at(row); each.document.get() == &document) {
            each.path.clear();
            each.is_saved_run = false;
        }
    }
}

void RunsList::drop(const Document& document) {
    for (int row = count() - 1; row >= 0; --row) {
        if (Item* each = &item_at(row); each->document.get() == &document) {
            std::erase(ticked_, each);
            delete each;
        }
    }
    update_ticks();
}

bool RunsList::show_beside(const QString& path) {
    for (int row = 0; row < count(); ++row) {
        if (item_at(row).path == path) {
            show_item(item_at(row), true);
            return true;
        }
    }
    return false;
}

RunsList::Item* RunsList::earlier_run() const {
    if (ticked_.empty()) {
        return nullptr;
    }
    for (int place = row(ticked_.front()) + 1; place < count(); ++place) {
        if (item_at(place).question() == ticked_.front()->question()) {
            return &item_at(place);
        }
    }
    return nullptr;
}

void RunsList::show_earlier_too() {
    if (Item* earlier = earlier_run()) {
        show_item(*earlier, true);
    }
}

void RunsList::load(Item& item, const QString& topology_file) const {
    std::optional<Topology> topology;
    if (!topology_file.isEmpty()) {
        topology = load_untrusted_topology(topology_file.toStdString(), stock_program());
    }
    item.document = open_document(catalogue_, item.path.toStdString(), topology);
    item.document->rename(item.name);
    item.topology_file = topology_file;
}

void RunsList::attach_topology(const QString& xml_path) {
    Item* chosen = ticked_.empty() ? nullptr : ticked_.back();
    if (chosen == nullptr || chosen->path.isEmpty() || chosen->document->is_live()) {
        throw std::runtime_error(qt("Open a map from a file first, and then attach its topology.").toStdString());
    }
    const Topology before = chosen->document->topology();
    load(*chosen, xml_path);
    update_ticks();
    const std::vector<Notice>& notices = chosen->document->results().warnings;
    const auto mismatch = std::ranges::find(notices, NoticeCode(warnings::topology_differs), &Notice::code);
    if (mismatch == notices.end()) {
        Q_EMIT informed(qt("The topology is attached."));
    } else if (chosen->document->topology().cpus.empty() || chosen->document->topology() == before) {
        Q_EMIT failed(qt(mismatch->text));
    } else {
        Q_EMIT informed(qt("The topology is attached. %1").arg(qt(mismatch->text)));
    }
}

void RunsList::restore(const QSettings& settings) {
    const QStringList paths = settings.value(opened_key).toStringList();
    const QStringList topologies = settings.value(topologies_key).toStringList();
    const QStringList names = settings.value(names_key).toStringList();
    for (qsizetype index = 0; index < paths.size(); ++index) {
        if (const QFileInfo file(paths[index]); file.isFile()) {
            auto* opened = new Item(names.value(index, file.completeBaseName()), paths[index], false);
            opened->topology_file = QFileInfo::exists(topologies.value(index)) ? topologies[index] : QString();
            addItem(opened);
        }
    }
}

void RunsList::remember(QSettings& settings) const {
    QStringList paths;
    QStringList topologies;
    QStringList names;
    for (int row = 0; row < count() && paths.size() < most_remembered; ++row) {
        if (const Item& each = item_at(row); !each.is_saved_run && !each.path.isEmpty() && !paths.contains(each.path)) {
            paths << each.path;
            topologies << each.topology_file;
            names << each.name;
        }
    }
    settings.setValue(opened_key, paths);
    settings.setValue(topologies_key, topologies);
    settings.setValue(names_key, names);
}

void RunsList::show_item(Item& chosen, bool beside) {
    try {
        if (!chosen.document) {
            load(chosen, chosen.topology_file);
        }
        std::erase_if(ticked_, [&](const Item* ticked) { return !beside || ticked == &chosen; });
        ticked_.push_back(&chosen);
    } catch (const std::exception& error) {
        chosen.is_unreadable = true;
        Q_EMIT failed(describe_error(error));
    }
    update_ticks();
}

void RunsList::update_ticks() {
    {
        const QSignalBlocker quiet(this);
        for (int row = 0; row < count(); ++row) {
            Item& each = item_at(row);
            const bool ticked = std::ranges::count(ticked_, &each) != 0;
            each.setCheckState(ticked ? Qt::Checked : Qt::Unchecked);
            each.setText(each.name);
            each.setToolTip(QStringLiteral("<p>%1</p>").arg(each.name.toHtmlEscaped()));
            if (!ticked && each.is_saved_run && each.document && !each.document->is_live()) {
                each.document.reset(); // It can be read again.
            }
        }
    }
    Shown::Documents documents;
    std::ranges::transform(ticked_by_age(), std::back_inserter(documents), &Item::document);
    shown_ = Shown(documents);
    Q_EMIT shown_changed();
}

void RunsList::on_changed(Item& changed) {
    if (const QString name = changed.text().trimmed(); name != changed.name) {
        try {
            if (!name.isEmpty()) {
                const QString old_path = changed.path;
                changed.path = changed.is_saved_run ? store_.rename(changed.path, name) : changed.path;
                changed.name = name;
                Q_EMIT renamed(old_path, changed.path);
            }
            if (changed.document) {
                changed.document->rename(changed.name);
            }
        } catch (const std::runtime_error& error) {
            Q_EMIT failed(describe_error(error));
        }
        update_ticks();
        return;
    }
    Q_EMIT chosen();
    click_ticked_ = QGuiApplication::mouseButtons() != Qt::NoButton || underMouse();
    if (changed.checkState() == Qt::Checked) {
        show_item(changed, true);
    } else {
        std::erase(ticked_, &changed);
        update_ticks();
    }
}

std::vector<RunsList::Item*> RunsList::ticked_by_age() const {
    std::vector<Item*> items = ticked_;
    std::ranges::sort(items, std::greater{}, [this](const Item* each) { return row(each); });
    return items;
}

QStringList RunsList::shown_paths() const {
    QStringList paths;
    std::ranges::transform(ticked_by_age(), std::back_inserter(paths), &Item::path);
    return paths;
}

/// The arrow keys move the current item without showing it, so it may be another than the user sees.
RunsList::Item* RunsList::item_to_delete() const {
    Item* current = currentItem() != nullptr ? &item_at(currentRow()) : nullptr;
    const bool is_meant = current != nullptr && (current->is_unreadable || current->checkState() == Qt::Checked);
    return is_meant || ticked_.empty() ? current : ticked_.back();
}

void RunsList::rename_current() {
    if (currentItem() != nullptr) {
        editItem(currentItem());
    }
}

void RunsList::remove_current() {
    if (item_to_delete() == nullptr) {
        return;
    }
    Item& doomed = *item_to_delete();
    if (doomed.document && doomed.document->is_live()) {
        Q_EMIT failed(qt("Stop this run before you delete it."));
        return;
    }
    if (doomed.is_saved_run || doomed.path.isEmpty()) {
        QMessageBox question(QMessageBox::Question, qt("Delete run"), qt("Delete the run “%1”?").arg(doomed.name),
                             QMessageBox::Yes | QMessageBox::Cancel, this);
        question.setTextFormat(Qt::PlainText);
        question.setDefaultButton(QMessageBox::Cancel);
        if (question.exec() != QMessageBox::Yes) {
            return;
        }
    }
    try {
        if (doomed.is_saved_run) {
            RunStore::remove(doomed.path);
        }
    } catch (const std::runtime_error& error) {
        Q_EMIT failed(describe_error(error));
        return;
    }
    std::erase(ticked_, &doomed);
    delete &doomed;
    update_ticks();
}

} // namespace threadlat::gui
