#include "core/wording/sentence.h"

#include "core/text/words.h"

#include <algorithm>
#include <fmt/format.h>

namespace threadlat {
namespace {

std::string words_for(const as::Time& time) { return time.ns ? format_time(*time.ns) : "an unknown time"; }
std::string words_for(const as::ChosenTime& time) { return format_round_time(time.span); }
std::string words_for(const as::Share& share) { return format_percent(share.value); }
std::string words_for(const as::ChosenShare& share) { return fmt::format("{:g}%", 100 * share.value); }
std::string words_for(const as::Ratio& ratio) { return format_ratio(ratio.value); }
std::string words_for(const as::Rate& rate) { return format_rate(rate.per_second); }
std::string words_for(const as::Flag& flag) { return flag.is_set ? "yes" : "no"; }
std::string words_for(const as::Cpus& cpus) { return format_cpus(cpus.list); }
std::string words_for(const CpuList& cpus) { return format_cpus(cpus); }
std::string words_for(const as::Name& name) { return name.words; }

std::string words_for(const as::Count& count) {
    return count.noun.empty() ? std::to_string(count.value) : count_of(count.value, count.noun);
}

template <typename Item> std::string list_of(const std::vector<Item>& items, std::size_t most_shown) {
    std::vector<std::string> words;
    std::ranges::transform(items, std::back_inserter(words), [](const Item& item) { return words_for(item); });
    return listed(std::move(words), most_shown);
}

std::string words_for(const as::Times& times) { return list_of(times.all, times.all.size()); }
std::string words_for(const as::Groups& groups) { return list_of(groups.all, groups.all.size()); }
std::string words_for(const as::Names& names) { return list_of(names.all, names.most_shown); }

std::string filled_in(std::string_view rest, const Data& data) {
    std::string text;
    for (auto open = rest.find('{'); open != std::string_view::npos; open = rest.find('{')) {
        const auto close = rest.find('}', open);
        const Datum& datum = data.at(std::string(rest.substr(open + 1, close - open - 1)));
        const std::string words = std::visit([](const auto& figure) { return words_for(figure); }, datum);
        text += rest.substr(0, open);
        const bool opens_a_sentence = text.empty() || rest.substr(0, open).ends_with(". ");
        text += opens_a_sentence ? capitalised(words) : words;
        rest.remove_prefix(close + 1);
    }
    return text.append(rest);
}

} // namespace

std::string decision_of(const Finding& finding) { return filled_in(finding.decision, finding.data); }
std::string reason_of(const Finding& finding) { return filled_in(finding.pattern, finding.data); }
std::string explanation_of(const Finding& finding) {
    return filled_in(finding.pattern + finding.details, finding.data);
}

std::string sentence(const Finding& finding) {
    return (finding.decision.empty() ? "" : decision_of(finding) + ". ") + explanation_of(finding);
}

Notice as_notice(const Finding& finding) {
    return {.code = finding.code, .text = sentence(finding), .remedy = finding.remedy};
}

} // namespace threadlat
