// The core's text, as the window shows it.
#pragma once

#include "core/model/records.h"

#include <QString>
#include <QStringList>

namespace threadlat::gui {

inline QString qt(std::string_view text) { return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())); }

/// A line of cells, as a spreadsheet takes them from the clipboard. None becomes a formula.
QString tab_separated(QStringList cells);

/// With the user's decimal mark, and nothing between the thousands.
QString number_to_copy(double value);

/// The name of an option's control: "Work inside the lock" for `hold`.
QString option_title(std::string_view option);

/// What an option does when it has no value, where no value could say that.
QString words_for_default(std::string_view option);

/// The sentence, and its remedy as a control: "... Set “Repeats” to 8."
QString with_control(const std::string& sentence, const Remedy& remedy);

/// "Locks, reads 90% · 2026-01-31 14:02"
QString name_for_run(const Facts& typed);

/// With the control's name in place of the flag, if it is about an option.
QString describe_error(const std::exception& error);

} // namespace threadlat::gui
