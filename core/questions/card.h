// What some results say, as a card has it. The window, the terminal, the Markdown and the JSON all take their decision
// from here.
#pragma once

#include "core/questions/overview.h"
#include "core/questions/wording/comparison_words.h"

namespace threadlat {

/// Its finding makes a decision.
struct Card : Answer {
    enum class Kind : std::uint8_t { answer, overview, map, change, machines };

    Card(Kind its_kind, std::string its_question, Answer answer)
        : Answer(std::move(answer)), kind(its_kind), question(std::move(its_question)) {}

    Kind kind;
    std::string question;
    std::vector<std::string> other_decisions{}; ///< Each with its setting.
    std::vector<std::string_view> next_scenarios{};
    std::vector<FactChange> changes{};          ///< What differs between the two sides of a comparison.
    std::vector<NoticeCode> covered_findings{}; ///< Those that would only repeat the card.
};

Card card_for(const Overview& overview);

/// "4 threads: Use std::mutex"
std::string decision_line(const Answer& answer);

/// Results, by the name that the reader knows them by.
struct NamedOverview {
    std::string name;
    const Overview& overview;
};

/// Any number of machines side by side.
Card card_for(const std::vector<NamedOverview>& machines);

/// Two machines, by their headlines or else by the rows that were compared.
Card card_for_machines(const Comparison& comparison, const NamedOverview& base, const NamedOverview& next);

/// Whether the two sides are machines to set side by side, and no before and after. Only then does their card need more
/// of the overviews than their rows.
bool compares_machines(const Comparison& comparison);

Card card_for(const Comparison& comparison, const NamedOverview& base, const NamedOverview& next);

/// Whether a change or the passing time made the difference. `again` has the state of `before`, and was measured last.
Card card_for_return(const Overview& before, const Overview& after, const Overview& again,
                     const CompareOptions& options);

/// The rows that a comparison's card lists: the headlines, and then the most notable of the others, each with its p99.
std::vector<const ComparedRow*> leading_rows(const Comparison& comparison);

/// How a card names the two sides.
inline SideNames card_sides() { return {.base = "the first", .next = "the second", .knows_ids = false}; }

} // namespace threadlat
