#pragma once

#include "app/gui/session/run_store.h"
#include "app/gui/session/shown.h"

#include <QListWidget>

class QSettings;

namespace threadlat::gui {

/// Saved runs and opened files. The ticked ones are shown. Clicking a name shows it alone.
class RunsList : public QListWidget {
    Q_OBJECT

public:
    RunsList(const Catalogue& catalogue, RunStore store);

    /// Lists it first. `path` is empty if it has no file. Shows it alone, or `beside` what is shown.
    void add(const std::shared_ptr<Document>& document, const QString& path, bool is_saved_run, bool beside);

    /// Ticks the run in this file too. Returns false if the list has none.
    bool show_beside(const QString& path);

    /// Whether an earlier run asked the question of the one that is shown, and ticking the nearest such run.
    [[nodiscard]] bool has_earlier_run() const { return earlier_run() != nullptr; }
    void show_earlier_too();

    /// To the run that was ticked last, and for the next time that its file is read. Throws std::runtime_error.
    void attach_topology(const QString& xml_path);

    /// The files that were opened, with their names and topologies.
    void restore(const QSettings& settings);
    void remember(QSettings& settings) const;

    /// For a run whose file could not be finished: keeps it in memory from now on.
    void forget_file_of(const Document& document);

    void drop(const Document& document);

    /// The older first.
    [[nodiscard]] const Shown& shown() const { return shown_; }
    /// The files behind those, and behind the last of them.
    [[nodiscard]] QStringList shown_paths() const;
    [[nodiscard]] QString shown_path() const { return ticked_.empty() ? QString() : shown_paths().back(); }

    void rename_current();
    /// Asks before it deletes the run that is shown. An opened file only leaves the list.
    void remove_current();

Q_SIGNALS:
    /// The user has asked to see something else. shown_changed() or failed() follows.
    void chosen();
    void shown_changed();
    void renamed(const QString& old_path, const QString& new_path);
    void failed(const QString& message);
    void informed(const QString& news);

protected:
    void mousePressEvent(QMouseEvent* event) override;

private:
    struct Item;

    [[nodiscard]] Item& item_at(int row) const;
    [[nodiscard]] std::vector<Item*> ticked_by_age() const;
    [[nodiscard]] Item* earlier_run() const;
    [[nodiscard]] Item* item_to_delete() const;
    void load(Item& item, const QString& topology_file) const;
    void show_item(Item& chosen, bool beside);
    void on_changed(Item& changed);
    void update_ticks();

    const Catalogue& catalogue_;
    RunStore store_;
    std::vector<Item*> ticked_; ///< In the order ticked.
    Shown shown_;
    bool click_ticked_ = false;
};

} // namespace threadlat::gui
