// A finding is a conclusion: a code, and the typed figures behind it. Its pattern has a {name} for each figure that its
// sentence shows. core/wording/sentence.h fills those in, and the JSON gives the figures as they are.
#pragma once

#include "core/model/notice.h"
#include "core/text/quantities.h"

#include <map>
#include <optional>
#include <variant>
#include <vector>

namespace threadlat {

/// The kinds of figure. Each is shown as its comment has it.
namespace as {

struct Time { ///< 4.21 µs
    std::optional<double> ns;
};
struct Times { ///< 4.21 µs and 9.80 µs
    std::vector<Time> all;
};
struct ChosenTime { ///< 2 µs
    Nanoseconds span;
};
struct Share { ///< 4.2%
    double value = 0;
};
struct ChosenShare { ///< 12.5%
    double value = 0;
};
struct Ratio { ///< 4.8
    double value = 0;
};
struct Rate { ///< 2.91 M
    double per_second = 0;
};
struct Flag { ///< yes
    bool is_set = false;
};
struct Count { ///< 3 runs, or a bare number if it has no noun.
    Count(std::uint64_t number, std::string_view singular = {}) : value(number), noun(singular) {}
    std::uint64_t value;
    std::string_view noun;
};
struct Cpus { ///< 0-3,8
    CpuList list;
};
struct Groups { ///< 0-3 and 8-11
    std::vector<CpuList> all;
};
struct Name { ///< People see its words, and scripts its id.
    Name(std::string its_id, std::string its_words) : id(std::move(its_id)), words(std::move(its_words)) {}
    explicit Name(const std::string& both) : Name(both, both) {}
    std::string id;
    std::string words;
};
struct Names { ///< a, b and 3 more
    std::vector<Name> all{};
    std::size_t most_shown = 4;
};

} // namespace as

using Datum = std::variant<as::Time, as::Times, as::ChosenTime, as::Share, as::ChosenShare, as::Ratio, as::Rate,
                           as::Flag, as::Count, as::Cpus, as::Groups, as::Name, as::Names>;
using Data = std::map<std::string, Datum, std::less<>>;

struct Finding {
    NoticeCode code{};
    std::string pattern{}; ///< Only the program's own words. Anything from a file or a user belongs in `data`.
    Data data{};
    Remedy remedy{};

    // Patterns too, for a finding that advises. Its sentence is the decision, then `pattern` as the reason, then the
    // details.
    std::string decision{}; ///< A few words, with no full stop.
    std::string details{};

    /// Goes on with more words, and their figures.
    void add(std::string_view words, Data figures = {}) {
        pattern += words;
        data.merge(figures);
    }

    void decide(std::string_view words, Data figures = {}) {
        decision += words;
        data.merge(figures);
    }

    void add_detail(std::string_view words, Data figures = {}) {
        details += words;
        data.merge(figures);
    }
};

} // namespace threadlat
