#include "platform/socket.h"

#include "platform/linux/descriptor.h"

#include <array>
#include <cerrno>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

namespace threadlat::platform {
namespace {

int descriptor(const Socket& socket) { return static_cast<int>(socket.raw()); }

sockaddr* generic(sockaddr_in& address) { return reinterpret_cast<sockaddr*>(&address); }

Socket own_socket(int result) {
    if (result < 0) {
        throw_last_error("cannot open a socket");
    }
    const int on = 1;
    const linger reset{.l_onoff = 1, .l_linger = 0};
    setsockopt(result, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(result, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    return Socket(result);
}

Socket open_socket() { return own_socket(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)); }

sockaddr_in local_address(const Socket& socket) {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    getsockname(descriptor(socket), generic(address), &size);
    return address;
}

/// Any local program can connect to the port, so take only the connection that `client` made.
Socket accept_from(const Socket& listener, const Socket& client) {
    for (;;) {
        sockaddr_in peer{};
        socklen_t size = sizeof peer;
        Socket server = own_socket(accept4(descriptor(listener), generic(peer), &size, SOCK_CLOEXEC));
        if (peer.sin_port == local_address(client).sin_port) {
            return server;
        }
    }
}

} // namespace

Socket::~Socket() {
    if (raw_ != -1) {
        close(descriptor(*this));
    }
}

bool Socket::send(char byte) const { return ::send(descriptor(*this), &byte, 1, MSG_NOSIGNAL) == 1; }

std::optional<char> Socket::receive() const {
    char byte = 0;
    return recv(descriptor(*this), &byte, 1, 0) == 1 ? std::optional(byte) : std::nullopt;
}

void Socket::finish() const { shutdown(descriptor(*this), SHUT_WR); }

Connections connect_on_loopback(std::size_t count) {
    if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
    const Socket listener = open_socket();
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (bind(descriptor(listener), generic(address), sizeof address) != 0 || listen(descriptor(listener), 16) != 0) {
        throw_last_error("cannot listen on 127.0.0.1");
    }
    address = local_address(listener);
    Connections connections;
    for (std::size_t i = 0; i < count; ++i) { // One at a time, so that the backlog never fills.
        const Socket& client = connections.clients.emplace_back(open_socket());
        if (connect(descriptor(client), generic(address), sizeof address) != 0) {
            throw_last_error("cannot connect on 127.0.0.1");
        }
        connections.servers.push_back(accept_from(listener, client));
    }
    return connections;
}

struct Poller::State {
    std::span<const Socket> sockets;
    Handle epoll = own_descriptor(epoll_create1(EPOLL_CLOEXEC), "cannot create an epoll set");
    std::array<epoll_event, 256> ready{};
    std::size_t count = 0;
    std::size_t taken = 0;
};

Poller::Poller(std::span<const Socket> sockets) : state_(std::make_unique<State>()) {
    state_->sockets = sockets;
    for (std::size_t index = 0; index < sockets.size(); ++index) {
        epoll_event interest{.events = EPOLLIN, .data = {.u64 = index}};
        if (epoll_ctl(descriptor(state_->epoll), EPOLL_CTL_ADD, descriptor(sockets[index]), &interest) != 0) {
            throw_last_error("cannot watch a socket");
        }
    }
}

Poller::~Poller() = default;

std::optional<Poller::Arrival> Poller::next(std::chrono::milliseconds timeout) {
    State& state = *state_;
    while (state.taken == state.count) {
        const int count = epoll_wait(descriptor(state.epoll), state.ready.data(), static_cast<int>(state.ready.size()),
                                     static_cast<int>(timeout.count()));
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return std::nullopt;
        }
        state.taken = 0;
        state.count = static_cast<std::size_t>(std::max(count, 0));
    }
    const std::size_t index = state.ready[state.taken++].data.u64;
    const auto byte = state.sockets[index].receive();
    if (!byte) {
        epoll_ctl(descriptor(state.epoll), EPOLL_CTL_DEL, descriptor(state.sockets[index]), nullptr);
    }
    return Arrival{.index = index, .byte = byte};
}

} // namespace threadlat::platform
