#include "platform/socket.h"

#include <winsock2.h> // Must come before windows.h.

#include "platform/windows/win32.h"

#include <array>

namespace threadlat::platform {
namespace {

SOCKET native(const Socket& socket) { return static_cast<SOCKET>(socket.raw()); }

sockaddr* generic(sockaddr_in& address) { return reinterpret_cast<sockaddr*>(&address); }

template <typename Value> void set_option(SOCKET socket, int level, int name, const Value& value) {
    setsockopt(socket, level, name, reinterpret_cast<const char*>(&value), sizeof value);
}

Socket own_socket(SOCKET socket) {
    if (constexpr auto invalid = INVALID_SOCKET; socket == invalid) {
        throw_last_error("cannot open a socket");
    }
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, BOOL{TRUE});
    set_option(socket, SOL_SOCKET, SO_LINGER, linger{.l_onoff = 1, .l_linger = 0});
    return Socket(static_cast<std::intptr_t>(socket));
}

Socket open_socket() {
    return own_socket(WSASocketW(AF_INET, SOCK_STREAM, IPPROTO_TCP, nullptr, 0, WSA_FLAG_OVERLAPPED));
}

sockaddr_in local_address(const Socket& socket) {
    sockaddr_in address{};
    int size = sizeof address;
    getsockname(native(socket), generic(address), &size);
    return address;
}

/// Any local program can connect to the port, so take only the connection that `client` made.
Socket accept_from(const Socket& listener, const Socket& client) {
    for (;;) {
        sockaddr_in peer{};
        int size = sizeof peer;
        Socket server = own_socket(accept(native(listener), generic(peer), &size));
        if (peer.sin_port == local_address(client).sin_port) {
            return server;
        }
    }
}

} // namespace

Socket::~Socket() {
    if (raw_ != -1) {
        closesocket(native(*this));
    }
}

bool Socket::send(char byte) const { return ::send(native(*this), &byte, 1, 0) == 1; }

std::optional<char> Socket::receive() const {
    char byte = 0;
    return recv(native(*this), &byte, 1, 0) == 1 ? std::optional(byte) : std::nullopt;
}

void Socket::finish() const { shutdown(native(*this), SD_SEND); }

Connections connect_on_loopback(std::size_t count) {
    static const int startup_error = [] {
        WSADATA data{};
        return WSAStartup(MAKEWORD(2, 2), &data);
    }();
    if (startup_error != 0) {
        throw std::system_error(startup_error, std::system_category(), "cannot start Winsock");
    }
    const Socket listener = open_socket();
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (bind(native(listener), generic(address), sizeof address) != 0 || listen(native(listener), 16) != 0) {
        throw_last_error("cannot listen on 127.0.0.1");
    }
    address = local_address(listener);
    Connections connections;
    for (std::size_t i = 0; i < count; ++i) { // One at a time, so that the backlog never fills.
        const Socket& client = connections.clients.emplace_back(open_socket());
        if (connect(native(client), generic(address), sizeof address) != 0) {
            throw_last_error("cannot connect on 127.0.0.1");
        }
        connections.servers.push_back(accept_from(listener, client));
    }
    return connections;
}

struct Poller::State {
    struct Read {
        OVERLAPPED request{};
        char byte = 0;
    };

    std::span<const Socket> sockets;
    Handle port =
        own_handle(CreateIoCompletionPort(INVALID_HANDLE_VALUE, nullptr, 0, 1), "cannot create a completion port");
    std::vector<Read> reads;
    std::size_t pending = 0;
    std::array<OVERLAPPED_ENTRY, 256> ready{};
    ULONG count = 0;
    ULONG taken = 0;

    /// A read that fails at once queues no completion, so queue one for it.
    void start_read(std::size_t index) {
        Read& read = reads[index];
        read.request = {};
        WSABUF buffer{.len = 1, .buf = &read.byte};
        DWORD flags = 0;
        if (WSARecv(native(sockets[index]), &buffer, 1, nullptr, &flags, &read.request, nullptr) != 0 &&
            WSAGetLastError() != WSA_IO_PENDING) {
            PostQueuedCompletionStatus(native(port), 0, index, &read.request);
        }
        ++pending;
    }

    bool refill(DWORD timeout_ms) {
        taken = 0;
        if (GetQueuedCompletionStatusEx(native(port), ready.data(), static_cast<ULONG>(ready.size()), &count,
                                        timeout_ms, FALSE) == 0) {
            count = 0;
        }
        pending -= count;
        return count != 0;
    }
};

namespace {

HANDLE as_file(const Socket& socket) {
    return reinterpret_cast<HANDLE>(socket.raw()); // NOLINT(performance-no-int-to-ptr): a HANDLE is no address
}

} // namespace

Poller::Poller(std::span<const Socket> sockets) : state_(std::make_unique<State>()) {
    state_->sockets = sockets;
    state_->reads.resize(sockets.size());
    for (std::size_t index = 0; index < sockets.size(); ++index) {
        if (CreateIoCompletionPort(as_file(sockets[index]), native(state_->port), index, 0) == nullptr) {
            throw_last_error("cannot watch a socket");
        }
    }
    for (std::size_t index = 0; index < sockets.size(); ++index) {
        state_->start_read(index);
    }
}

Poller::~Poller() {
    // The OS writes to a read's memory until its completion has been taken.
    for (const Socket& socket : state_->sockets) {
        CancelIoEx(as_file(socket), nullptr);
    }
    while (state_->pending != 0) {
        state_->refill(INFINITE);
    }
}

std::optional<Poller::Arrival> Poller::next(std::chrono::milliseconds timeout) {
    State& state = *state_;
    if (state.taken == state.count && !state.refill(static_cast<DWORD>(timeout.count()))) {
        return std::nullopt;
    }
    const OVERLAPPED_ENTRY& entry = state.ready[state.taken++];
    Arrival arrival{.index = entry.lpCompletionKey, .byte = std::nullopt};
    if (entry.dwNumberOfBytesTransferred == 1) {
        arrival.byte = state.reads[arrival.index].byte;
        state.start_read(arrival.index);
    }
    return arrival;
}

} // namespace threadlat::platform
