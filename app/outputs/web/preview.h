// The live overlay as a web page, for a machine with no screen.
#pragma once

#include <string>
#include <string_view>

#include "app/outputs/output.h"
#include "app/outputs/overlay.h"
#include "app/outputs/web/server.h"
#include "io/sources/source.h"

namespace freckle::app {

class WebPreview : public Output {
 public:
  WebPreview(std::string_view address, io::SourceInfo source);

  [[nodiscard]] std::string url() const { return server_.url(); }

  // Does next to nothing unless a viewer is waiting.
  void write(const Result& result) override;

 private:
  io::SourceInfo source_;
  LatencyGraph latency_;
  WebServer server_;
};

}  // namespace freckle::app
