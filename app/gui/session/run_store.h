#pragma once

#include "core/model/records.h"
#include "platform/file.h"

#include <QDir>

namespace threadlat::gui {

/// The saved runs: ordinary result files in one folder, each named by its file. Failures throw std::runtime_error.
class RunStore {
public:
    /// Writes straight to its final name, so that a killed app leaves a run that opens.
    struct Recording {
        QString path;
        platform::File file;

        void append(const std::vector<Record>& records) const;
    };

    explicit RunStore(const QString& folder) : folder_(folder) {}

    /// In the user's data folder.
    static QString usual_folder();
    [[nodiscard]] QString folder() const { return folder_.path(); }

    /// Newest first.
    [[nodiscard]] QStringList paths() const;
    static QString name_of(const QString& path);

    /// Adds a number to a name that is taken.
    [[nodiscard]] Recording start(const QString& name) const;
    /// Returns the new path.
    [[nodiscard]] QString rename(const QString& path, const QString& name) const;
    /// To the desktop's trash, where there is one.
    static void remove(const QString& path);

private:
    [[nodiscard]] QString path_for(const QString& name) const;

    QDir folder_;
};

} // namespace threadlat::gui
