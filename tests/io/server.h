// One connection on loopback, for tests to speak a protocol through.
#pragma once

#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <string>

#include "io/os/descriptor.h"

namespace freckle::io {

class Server {
 public:
  Server() {
    sockaddr_in bound{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof bound;
    auto* generic = reinterpret_cast<sockaddr*>(&bound);
    EXPECT_EQ(::bind(listener_.number(), generic, size), 0);
    ::listen(listener_.number(), 1);
    ::getsockname(listener_.number(), generic, &size);
    address = "127.0.0.1:" + std::to_string(ntohs(bound.sin_port));
  }

  void answer() {
    ASSERT_TRUE(listener_.is_ready_within(kPatience));
    client_ = Descriptor(::accept(listener_.number(), nullptr, nullptr));
  }

  // Up to an empty line, as in HTTP and RTSP. Empty once the client has gone.
  [[nodiscard]] std::string request() const {
    std::string text;
    for (char byte = 0; !text.ends_with("\r\n\r\n"); text += byte) {
      if (!client_.is_ready_within(kPatience) || ::read(client_.number(), &byte, 1) != 1) return "";
    }
    return text;
  }

  void send(const std::string& bytes) const {
    ::send(client_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }

  void hang_up() { client_ = Descriptor(); }

  void break_connection() {
    const linger at_once{1, 0};
    ::setsockopt(client_.number(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    hang_up();
  }

  std::string address;

 private:
  static constexpr std::chrono::seconds kPatience{30};

  Descriptor listener_{::socket(AF_INET, SOCK_STREAM, 0)};
  Descriptor client_;
};

}  // namespace freckle::io
