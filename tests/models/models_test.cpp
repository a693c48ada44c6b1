// What must hold of every model machine's replies. `./dev models` writes the kept reports again.
#include "app/cli/terminal.h"
#include "core/wording/sentence.h"
#include "tests/models/reports.h"
#include "tests/support/synthetic.h"

#include <gmock/gmock.h>

namespace threadlat::models {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

std::size_t lines_of(const Report& card) {
    auto lines = static_cast<std::size_t>(
        std::ranges::count_if(card.remarks, [](const Remark& one) { return !one.decision.empty(); }));
    for (const Table& table : card.blocks_of<Table>()) {
        lines += cut_for_a_card(table).rows.size();
    }
    for (const BarChart& chart : card.blocks_of<BarChart>()) {
        lines += chart.bars.size();
    }
    return lines;
}

void expect_bounded(const Reply& reply, std::size_t cpus) {
    SCOPED_TRACE(reply.command);
    EXPECT_LE(cli::count_lines(reply.screen), 40U);
    EXPECT_LE(lines_of(reply.card), 24U);
    EXPECT_LE(sentence(reply.card.finding).size(), 800U);
    EXPECT_LE(reply.estimate, cpus <= 64 ? 30s : 60s);
    EXPECT_THAT(reply.screen, Not(HasSubstr("There is no answer")));
}

class Model : public testing::TestWithParam<std::size_t> {};

TEST_P(Model, AnswersEachQuestionBrieflyAndInTime) {
    const ModelMachine& machine = model_machines().at(GetParam());
    SCOPED_TRACE(machine.name);
    const std::vector<Reply> replies = replies_on(machine);
    for (const Reply& reply : replies) {
        expect_bounded(reply, machine.topology.cpus.size());
    }
    EXPECT_EQ(as_text(replies), test::file_text(test::source_path("tests/models/reports/" + machine.name + ".txt")))
        << "Run ./dev models, and read the diff.";
}

INSTANTIATE_TEST_SUITE_P(Each, Model, testing::Range<std::size_t>(0, model_machines().size()));

} // namespace
} // namespace threadlat::models
