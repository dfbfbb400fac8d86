// `freckle track`: wires a source to the tracker to the outputs.
#include <algorithm>
#include <filesystem>

#include "app/commands/commands.h"
#include "app/commands/output_files.h"
#include "app/console/messages.h"
#include "app/console/signals.h"
#include "app/desktop/desktop.h"
#include "app/outputs/opentrack.h"
#include "app/outputs/osc.h"
#include "app/outputs/web/preview.h"
#include "app/pipeline/pacer.h"
#include "app/pipeline/track_frame.h"
#include "io/sources/open.h"

namespace freckle::app {
namespace {

// In `track --serve clip.mp4`, the parser cannot know that the address was left out.
void take_source_from_serve(TrackSettings& settings) {
  if (!settings.serve || !settings.tracking.source.empty()) return;
  const std::string& word = *settings.serve;
  std::error_code ignored;
  if (word == "demo" || word == "-" || std::filesystem::exists(word, ignored)) {
    std::swap(settings.tracking.source, *settings.serve);
  }
}

std::string as_file(const std::string& source) {
  return source.starts_with("file://") ? source.substr(std::string_view("file://").size()) : source;
}

class Session {
 public:
  explicit Session(TrackSettings settings)
      : settings_(std::move(settings)),
        model_(settings_.tracking.model.load()),
        tracker_(model_, settings_.tracking.tracker, finder_for(model_)) {
    choose_outputs();
    check_files(settings_.files,
                {as_file(settings_.tracking.source), settings_.tracking.model.file});
    open_preview();
    open_source();
    open_outputs();
  }

  void run() {
    const bool is_paced = !source_->info().is_live && (is_watched() || sends_datagrams());
    Pacer pacer;
    Result result{.colour = [&] { return source_->colour(); }};
    for (; !stop_flag() && (settings_.frames == 0 || result.frame < settings_.frames);
         ++result.frame) {
      const std::optional<io::Frame> frame = source_->read();
      if (!frame) break;
      if (is_paced) pacer.wait_until(frame->time);
      tracker_.set_smoothing(settings_.tracking.tracker.smooth);
      track_frame(tracker_, *frame, result);
      for (const auto& output : outputs_) output->write(result);
    }
    for (const auto& output : outputs_) output->finish();
  }

 private:
  [[nodiscard]] bool is_watched() const { return has_window_ || settings_.serve; }
  [[nodiscard]] bool sends_datagrams() const {
    return !settings_.osc.empty() || !settings_.opentrack.empty();
  }

  void choose_outputs() {
    const bool has_output = !settings_.files.empty() || settings_.serve || sends_datagrams();
    is_bare_ = !has_output && !settings_.no_window;
    const std::string no_window = settings_.no_window ? "" : why_no_window();
    has_window_ = !settings_.no_window && no_window.empty();
    if (has_window_ || has_output) return;
    if (is_bare_)
      say(no_window + ", so it prints JSON Lines; --serve shows the video in a browser");
    settings_.files = {"-"};
  }

  // Before the source, so that the page can say what it waits for.
  void open_preview() {
    if (!settings_.serve) return;
    preview_ = std::make_unique<WebPreview>(*settings_.serve, settings_.token_file);
    say("watch at " + preview_->url());
    settings_.tracking.source_options.on_notice = [page = preview_.get()](const std::string& text) {
      say(text);
      page->set_notice(text);
    };
  }

  void open_source() {
    io::SourceOptions options = settings_.tracking.source_options;
    options.loop = is_watched() && settings_.files.empty();
    options.on_idle = [this] {
      for (const auto& output : outputs_) output->idle();
    };
    try {
      source_ = io::open_source(settings_.tracking.source, options);
    } catch (const io::NoCamera&) {
      if (!is_bare_) throw;  // Whoever asked for data must not get the demo's in its place.
      say("no camera was found, so this is the demo");
      source_ = io::open_demo(options);
    }
  }

  // In the order of writing: whatever is quick and waited for comes before whatever draws. Files
  // are opened last of all, so that a bad address empties none.
  void open_outputs() {
    const io::SourceInfo source = source_->info();
    for (const auto& address : settings_.opentrack) outputs_.push_back(open_opentrack(address));
    for (const auto& address : settings_.osc) outputs_.push_back(open_osc(address));
    std::ranges::stable_sort(settings_.files, {}, kind_of);
    for (const std::string& path : settings_.files) {
      outputs_.push_back(open_file(path, columns_for(model_.spec(), false), source.frame_rate));
    }
    if (preview_) {
      preview_->set_source(source);
      outputs_.push_back(std::move(preview_));
    }
    if (has_window_) outputs_.push_back(open_window(source, settings_.tracking.tracker.smooth));
  }

  TrackSettings settings_;
  Model model_;
  Tracker tracker_;
  bool is_bare_ = false;  // The user asked for no output in particular.
  bool has_window_ = false;
  std::unique_ptr<WebPreview> preview_;  // Until it joins the outputs.
  std::vector<std::unique_ptr<Output>> outputs_;
  std::unique_ptr<io::Source> source_;
};

}  // namespace

int run_track(TrackSettings settings) {
  take_source_from_serve(settings);
  Session(std::move(settings)).run();
  return 0;
}

}  // namespace freckle::app
