#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace threadlat::platform {

/// One end of a TCP connection. It resets the connection when closed, so that no port lingers.
class Socket {
public:
    explicit Socket(std::intptr_t raw) : raw_(raw) {}
    Socket(Socket&& other) noexcept : raw_(std::exchange(other.raw_, -1)) {}
    Socket& operator=(Socket&&) = delete;
    ~Socket();

    [[nodiscard]] bool send(char byte) const;
    /// Blocks. Empty once the other end has finished.
    [[nodiscard]] std::optional<char> receive() const;
    /// Tells the other end that nothing more will come.
    void finish() const;

    [[nodiscard]] std::intptr_t raw() const { return raw_; }

private:
    std::intptr_t raw_;
};

struct Connections {
    std::vector<Socket> clients;
    std::vector<Socket> servers;
};

/// Connects `count` pairs on 127.0.0.1 with TCP_NODELAY, raising the soft limit on descriptors if need be. Throws
/// std::system_error.
Connections connect_on_loopback(std::size_t count);

/// Receives from many sockets on one thread: epoll, or a completion port.
class Poller {
public:
    struct Arrival {
        std::size_t index = 0;
        std::optional<char> byte; ///< Empty when that connection has ended; it is then reported no more.
    };

    /// The sockets must outlive the poller.
    explicit Poller(std::span<const Socket> sockets);
    Poller(const Poller&) = delete;
    Poller& operator=(const Poller&) = delete;
    ~Poller();

    /// The next byte from any socket, or nothing after the timeout.
    std::optional<Arrival> next(std::chrono::milliseconds timeout);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace threadlat::platform
