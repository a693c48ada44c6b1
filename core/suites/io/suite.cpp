#include "core/suites/io/suite.h"

#include "core/harness/watched_team.h"
#include "platform/names.h"
#include "platform/socket.h"

#include <algorithm>
#include <fmt/format.h>
#include <span>

namespace threadlat {
namespace {

using namespace std::chrono_literals;
using platform::Ticks;

constexpr auto patience = 3000ms;
constexpr double littles_law_tolerance = 0.25;

/// Every client always has one byte on its way to the server and back. One event loop drives them all, the same for
/// both servers.
class EchoTrial {
public:
    EchoTrial(const Bench& bench, std::size_t clients)
        : bench_(bench), connections_(platform::connect_on_loopback(clients)), replies_(connections_.clients),
          clients_(clients) {}

    [[nodiscard]] const std::vector<platform::Socket>& servers() const { return connections_.servers; }

    void drive(const Budget& budget, Outcome& outcome) {
        const platform::Clock clock = bench_.clock;
        Series& series = outcome.series[0];
        for (std::size_t index = 0; index < clients_.size(); ++index) {
            send(index);
        }
        // Timing starts once the clients have been round twice, and ends no sooner than their next time round: a
        // shorter stretch would show only some of them.
        const Ticks warm = clock.now() + clock.to_ticks(warm_up_time);
        for (std::size_t trips = 0; (trips < 2 * clients_.size() || clock.now() < warm) && next_trip(); ++trips) {
        }
        const Ticks start = clock.now();
        const Ticks until = start + clock.to_ticks(budget.time);
        const std::uint64_t most = std::max<std::uint64_t>(budget.samples, 8 * clients_.size());
        while (series.samples.size() < most && (series.samples.size() < clients_.size() || clock.now() < until)) {
            const auto trip = next_trip();
            if (!trip) {
                break;
            }
            series.add(clock.to_ns(*trip));
        }
        series.tally.wall_ns = clock.to_ns(clock.now() - start);
        series.tally.ops = static_cast<double>(series.samples.size());
        for (const platform::Socket& client : connections_.clients) {
            client.finish();
        }
        outcome.verdict = judge(series);
        series = pooled({&series, 1}, budget.samples);
    }

private:
    struct Client {
        Ticks sent = 0;
        char byte = 0;
    };

    void send(std::size_t index) {
        Client& client = clients_[index];
        client.byte = static_cast<char>((client.byte + 1) % 128);
        client.sent = bench_.clock.now();
        dropped_ += connections_.clients[index].send(client.byte) ? 0U : 1U;
    }

    std::optional<Ticks> next_trip() {
        const auto reply = dropped_ == 0 ? replies_.next(patience) : std::nullopt;
        if (!reply || reply->byte != clients_[reply->index].byte) {
            dropped_ = std::max<std::size_t>(dropped_, 1);
            return std::nullopt;
        }
        const Ticks trip = bench_.clock.now() - clients_[reply->index].sent;
        send(reply->index);
        return trip;
    }

    [[nodiscard]] Verdict judge(const Series& series) const {
        if (dropped_ != 0) {
            return {.status = Status::failed,
                    .reason = reasons::dropped_connections,
                    .note = fmt::format("{} dropped, stalled or gave a wrong echo.", count_of(dropped_, "connection"))};
        }
        // Little's law: throughput times the mean round trip is the number of requests in flight.
        const double in_flight = Histogram(series.samples).sum() / series.tally.wall_ns;
        if (std::abs((in_flight / static_cast<double>(clients_.size())) - 1) > littles_law_tolerance) {
            return {.status = Status::suspect,
                    .reason = reasons::no_overlap,
                    .note = fmt::format(
                        "Throughput times round trip gives {:.0f} clients at once, not {}. Give it more time.",
                        in_flight, clients_.size()),
                    .remedy = by_option(options::time)};
        }
        return {};
    }

    const Bench& bench_;
    platform::Connections connections_;
    platform::Poller replies_;
    std::vector<Client> clients_;
    std::size_t dropped_ = 0;
};

/// Each server returns how many bytes it echoed.
std::uint64_t serve_one(const platform::Socket& socket) {
    std::uint64_t echoes = 0;
    for (auto byte = socket.receive(); byte && socket.send(*byte); byte = socket.receive()) {
        ++echoes;
    }
    return echoes;
}

std::uint64_t serve_all(platform::Poller& poller, std::span<const platform::Socket> sockets) {
    std::uint64_t echoes = 0;
    for (std::size_t open = sockets.size(); open != 0;) {
        const auto arrival = poller.next(patience);
        if (!arrival) {
            break;
        }
        if (!arrival->byte) {
            --open;
        } else if (sockets[arrival->index].send(*arrival->byte)) {
            ++echoes;
        }
    }
    return echoes;
}

template <bool ThreadPerClient> Outcome measure_server(const Bench& bench, const Job& job, const Budget& budget) {
    const std::size_t clients = static_cast<std::size_t>(job.key.setting.number(sweeps::clients).value());
    EchoTrial trial(bench, clients);
    std::optional<platform::Poller> requests;
    if (!ThreadPerClient) {
        requests.emplace(trial.servers());
    }
    // The clients have the first CPU. The event loop has the next, and threads per client have all the rest.
    const auto rest = job.cpus.begin() + (job.cpus.size() > 1 ? 1 : 0);
    Affinities affinities(ThreadPerClient ? clients + 1 : 2,
                          CpuList(rest, ThreadPerClient ? job.cpus.end() : rest + 1));
    affinities[0] = {job.cpus.front()};

    Outcome outcome{.series = std::vector<Series>(1)};
    outcome.series[0].make_room(std::max<std::uint64_t>(budget.samples, 8 * clients));
    std::vector<Tally> usage(affinities.size());
    outcome.disturbance = run_watched(bench, {.affinities = affinities}, [&](const Member& member) {
        const std::size_t thread = member.index();
        if (thread == 0) {
            trial.drive(budget, outcome);
            return;
        }
        const platform::ThreadUsage used = platform::thread_usage();
        const auto echoes = requests ? serve_all(*requests, trial.servers()) : serve_one(trial.servers()[thread - 1]);
        usage[thread] = usage_since(bench, used, static_cast<double>(echoes));
    });
    outcome.series[0].tally += team_usage(usage, ThreadPerClient ? 2 * clients : 0);
    return outcome;
}

void add_jobs(const Job& job, Planning& planning) {
    for (Job& server : planning.swept(job, sweeps::clients)) {
        server.cpus = planning.cpus().compact();
        planning.add(server);
    }
}

Timing timing(const Job& job, const RunSize& size) {
    constexpr Nanoseconds usual_trip = 15us;
    constexpr Nanoseconds least_time = 400ms;
    constexpr Nanoseconds time_per_client = 200us; // For several trips each.
    constexpr Nanoseconds slowest_connecting = 2ms;
    const std::int64_t clients = job.key.setting.number(sweeps::clients).value();
    // Each slice connects afresh, which is slow. So slices are long.
    const Nanoseconds longest_slice = std::max(least_time, 2 * time_per_client * clients);
    return {.preset = {.time = size.scale * std::max(least_time, time_per_client * clients)},
            .sample = usual_trip,
            .shortest_slice = longest_slice / 2,
            .longest_slice = longest_slice,
            .each_slice = {.fixed = warm_up_time, .thread_starts = clients + 2},
            .longest_silence = slowest_connecting * clients};
}

template <bool ThreadPerClient>
Test server_test(const std::string& id, const std::string& name, std::string_view primitive,
                 const std::string& description) {
    return {.id = id,
            .name = name,
            .action = "an echo from the " + name,
            .primitive = std::string(primitive),
            .description = description,
            .metrics = {metrics::round_trip},
            .add_jobs = add_jobs,
            .timing = timing,
            .measure = one_job(measure_server<ThreadPerClient>)};
}

} // namespace

Suite io_suite() {
    return {.id = "io",
            .title = "Servers",
            .description = "The round trip to a TCP echo server on this machine.",
            .metrics = {{metrics::round_trip, "One byte to a TCP echo server on this machine and back."}},
            .sweeps = {&sweeps::clients},

            .tests = {
                server_test<false>("io.event-loop", "event loop", platform::names::poller,
                                   "One thread echoes for all clients."),
                server_test<true>("io.thread-per-client", "thread per client", "blocking recv",
                                  "A thread for each client blocks on its socket."),
            }};
}

} // namespace threadlat
