// The live overlay as a web page, for a machine with no screen. The page is in app/pages.
#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "app/outputs/output.h"
#include "app/outputs/web/server.h"
#include "io/sources/source.h"

namespace freckle::app {

class WebPreview : public Output {
 public:
  // The page is up from now on, before there is a source. `token_file` may be empty.
  explicit WebPreview(std::string_view address, const std::string& token_file = "");

  [[nodiscard]] std::string url() const { return server_.url(); }

  void set_source(io::SourceInfo source);

  // Why no frame comes. The page shows it until one does.
  void set_notice(std::string notice);

  // Does next to nothing unless a viewer is waiting.
  void write(const Result& result) override;

  void finish() override;

 private:
  io::SourceInfo source_;
  std::string notice_;
  std::deque<double> track_seconds_;  // Of the latest frames.
  WebServer server_;
};

}  // namespace freckle::app
