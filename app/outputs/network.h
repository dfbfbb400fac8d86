// Network addresses as users type them, and sending datagrams to one.
#pragma once

#include <sys/socket.h>

#include <span>
#include <string>
#include <string_view>

#include "io/os/descriptor.h"

namespace freckle::app {

struct Address {
  std::string host;
  int port = 0;

  [[nodiscard]] std::string text() const;  // HOST:PORT, as in a URL.
  friend bool operator==(const Address&, const Address&) = default;
};

// Reads PORT, HOST, HOST:PORT or [IPV6]:PORT. Without a host it means this machine alone.
Address parse_address(std::string_view text, int default_port);

struct SocketAddress {
  sockaddr_storage storage{};
  socklen_t size = sizeof(storage);

  [[nodiscard]] sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  [[nodiscard]] Address numeric() const;
};

// Throws Error for an unknown host.
SocketAddress resolve(const Address& address);

class UdpSender {
 public:
  explicit UdpSender(const Address& address);

  // Never waits. Networks come and go, so a failure is reported once and tracking goes on.
  void send(std::span<const std::byte> datagram);

 private:
  SocketAddress target_;
  io::Descriptor socket_;
  bool has_warned_ = false;
};

}  // namespace freckle::app
