#include "app/gui/session/run_store.h"

#include "app/gui/session/wording.h"
#include "core/files/result_file.h"

#include <QRegularExpression>
#include <QStandardPaths>
#include <QUrl>

namespace threadlat::gui {

void RunStore::Recording::append(const std::vector<Record>& records) const {
    std::string text;
    for (const Record& record : records) {
        text += encode_record(record);
    }
    file.write(text);
}

QString RunStore::usual_folder() {
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + QStringLiteral("/runs");
}

QStringList RunStore::paths() const {
    QStringList paths;
    for (const QFileInfo& file :
         QDir(folder_.path()).entryInfoList({QStringLiteral("*.threadlat")}, QDir::Files, QDir::Time)) {
        paths << file.absoluteFilePath();
    }
    return paths;
}

QString RunStore::name_of(const QString& path) {
    return QUrl::fromPercentEncoding(QFileInfo(path).completeBaseName().toUtf8());
}

QString RunStore::path_for(const QString& name) const {
    constexpr qsizetype longest_bytes = 200;
    static const QRegularExpression device(QStringLiteral(R"(^(con|prn|aux|nul|com\d|lpt\d)(\.|$))"),
                                           QRegularExpression::CaseInsensitiveOption);
    QString file;
    for (const QChar letter : name) {
        // What either system forbids in a name, and a first letter that would hide the file or name a device.
        const bool unsafe = letter < u' ' || QStringView(u"<>:\"/\\|?*%").contains(letter) ||
                            (file.isEmpty() && (letter == u'.' || device.match(name).hasMatch()));
        if (file.toUtf8().size() >= longest_bytes && !letter.isLowSurrogate()) {
            break;
        }
        file += unsafe ? QStringLiteral("%") + QString::number(letter.unicode(), 16).rightJustified(2, u'0')
                       : QString(letter);
    }
    return folder_.absoluteFilePath(file + QStringLiteral(".threadlat"));
}

RunStore::Recording RunStore::start(const QString& name) const {
    folder_.mkpath(QStringLiteral("."));
    for (int number = 1;; ++number) {
        const QString path =
            path_for(number == 1 ? name : QStringLiteral("%1 (%2)").arg(name.left(48), QString::number(number)));
        if (QFileInfo::exists(path)) {
            continue;
        }
        if (auto file = platform::File::open_locked(platform::path_from_utf8(path.toStdString()))) {
            return {.path = path, .file = std::move(*file)};
        }
    }
}

QString RunStore::rename(const QString& path, const QString& name) const {
    QString target = path_for(name);
    if (QFile file(path); target != path && !file.rename(target)) {
        throw std::runtime_error(qt("Cannot rename the run to “%1”: %2").arg(name, file.errorString()).toStdString());
    }
    return target;
}

void RunStore::remove(const QString& path) {
    if (QFile file(path); !file.moveToTrash() && !file.remove()) {
        throw std::runtime_error(qt("Cannot delete %1: %2").arg(path, file.errorString()).toStdString());
    }
}

} // namespace threadlat::gui
