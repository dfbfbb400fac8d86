// The preview's HTTP server, on a thread of its own. It serves the page at / and the next frame at
// /frame. A viewer asks for each frame when it is ready for one, so nothing queues for a slow one.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "app/outputs/network.h"

namespace freckle::app {

class WebServer {
 public:
  // Throws Error if it cannot listen. `page` is not copied.
  WebServer(const Address& address, std::string_view page);
  ~WebServer();

  [[nodiscard]] std::string url() const;

  [[nodiscard]] bool is_frame_wanted() const;

  // Returns at once. `encode` runs on the server's thread, and its bytes go to all who wait.
  void publish(std::function<std::string()> encode);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace freckle::app
