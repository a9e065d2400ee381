#include "session/reach/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>

#include "support/fail.hpp"

namespace evtrace::inline v1::collect {
namespace {

constexpr std::uint32_t most_fields = 8;
constexpr std::uint32_t largest_field = 128 << 20;  // More than a batch of the largest buffers.

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

bool receive_all(int socket, std::span<std::byte> into) {
  while (!into.empty()) {
    const ssize_t got = ::recv(socket, into.data(), into.size(), MSG_WAITALL);
    if (got == 0 || (got < 0 && errno != EINTR)) return false;
    if (got > 0) into = into.subspan(static_cast<std::size_t>(got));
  }
  return true;
}

struct envelope {
  std::uint32_t count = 0;
  std::array<std::uint32_t, most_fields> sizes{};
};

}  // namespace

std::pair<channel, channel> channel::make_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail_with_errno("the envoy", "make a socket");
  return {channel{descriptor{ends[0]}}, channel{descriptor{ends[1]}}};
}

bool channel::send(std::initializer_list<std::string_view> fields) const {
  envelope front;
  for (const std::string_view field : fields)
    front.sizes.at(front.count++) = static_cast<std::uint32_t>(field.size());
  bool sent = send_all(number(), field_of(front));
  for (const std::string_view field : fields) sent = sent && send_all(number(), field);
  return sent;
}

std::optional<message> channel::receive() const {
  envelope front;
  if (!receive_all(number(), std::as_writable_bytes(std::span{&front, 1})) || front.count == 0 ||
      front.count > most_fields)
    return std::nullopt;
  message fields;
  for (const std::uint32_t size : std::span{front.sizes}.first(front.count)) {
    if (size > largest_field ||
        !receive_all(number(), std::as_writable_bytes(std::span{fields.emplace_back(size, '\0')})))
      return std::nullopt;
  }
  return fields;
}

bool channel::has_input(std::chrono::milliseconds patience) const {
  pollfd input{.fd = number(), .events = POLLIN, .revents = 0};
  return ::poll(&input, 1, static_cast<int>(patience.count())) > 0;
}

void channel::limit_stalls(std::chrono::seconds patience) const {
  const timeval limit{.tv_sec = patience.count(), .tv_usec = 0};
  for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO})
    ::setsockopt(number(), SOL_SOCKET, direction, &limit, sizeof limit);
}

void channel::hang_up() const { ::shutdown(number(), SHUT_RDWR); }

}  // namespace evtrace::inline v1::collect
