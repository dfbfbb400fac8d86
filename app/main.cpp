// The command line of `freckle`.
#include <CLI/CLI.hpp>
#include <climits>
#include <csignal>
#include <cstdio>

#include "app/commands/commands.h"
#include "app/console/messages.h"
#include "app/console/signals.h"
#include "app/outputs/output_file.h"

namespace freckle::app {
namespace {

constexpr int kUsageStatus = 2;

// Without this, `--out a.csv clip.mp4` would take the clip for a second output.
CLI::Option* add_repeatable(CLI::App& command, const std::string& name,
                            std::vector<std::string>& values, const std::string& help) {
  return command.add_option(name, values, help)->allow_extra_args(false);
}

void add_model_options(CLI::App& command, ModelChoice& model) {
  command.add_option("--model", model.file, "A .frk model, in place of the built-in one")
      ->option_text("FILE");
  command
      .add_option(
          "--kernel", model.kernel,
          "Force portable, avx2, avx-vnni, avx512-vnni, neon or neon-dot; all give the same result")
      ->option_text("NAME");
}

void add_field_of_view(CLI::App& command, float& degrees) {
  command.add_option("--fov", degrees, "Field of view across the longer side, for the pose (60)")
      ->check(CLI::Range(1.0, 179.0))
      ->option_text("DEGREES");
}

void add_tracking_options(CLI::App& command, TrackingSettings& settings) {
  io::SourceOptions& source = settings.source_options;
  source.stop = &stop_flag();
  source.on_notice = say;
  command.add_option("SOURCE", settings.source,
                     "A camera (0, /dev/video0, pi), video file, URL, - for Y4M, or demo");
  const auto read_size = [&](const std::string& text) {
    char extra = 0;
    if (std::sscanf(text.c_str(), "%6d%*1[xX]%6d%c", &source.width, &source.height, &extra) != 2) {
      throw CLI::ValidationError("--size", "write it as 1280x720");
    }
  };
  command
      .add_option_function<std::string>("--size", read_size,
                                        "The size to ask of a camera or the demo (640x480)")
      ->option_text("WxH");
  command.add_option("--fps", source.frame_rate, "The frame rate to ask of them (30)")
      ->option_text("RATE");
  command.add_flag("--wait", source.wait, "Wait for a camera that is not plugged in yet");
  add_model_options(command, settings.model);
  command.add_option("--max-faces", settings.tracker.max_faces, "The most faces to follow (8)")
      ->check(CLI::Range(1, kMaxTrackedFaces))
      ->option_text("N");
  command
      .add_option("--min-face", settings.tracker.min_face_size,
                  "The narrowest new face, as a share of the frame's shorter side (0.1)")
      ->option_text("SHARE");
  add_field_of_view(command, settings.tracker.field_of_view);
  command.add_flag_callback(
      "--no-smooth", [&] { settings.tracker.smooth = false; }, "Give each frame's raw keypoints");
}

CLI::App* add_track(CLI::App& app, TrackSettings& settings) {
  CLI::App& command =
      *app.add_subcommand("track", "Follow faces in a camera (the default) or video");
  add_repeatable(command, "-o,--out", settings.files,
                 "Write .jsonl, .csv, an annotated .mp4, .avi, .jpg or .png, or - for JSON Lines")
      ->option_text("FILE");
  command.add_flag("--no-window", settings.no_window, "Show no window");
  command
      .add_option_function<std::string>(
          "--serve", [&](const std::string& address) { settings.serve = address; },
          "Show the video on a web page (127.0.0.1:8080)")
      ->expected(0, 1)
      ->option_text("[ADDRESS]");
  command
      .add_option("--token-file", settings.token_file,
                  "Keep the web page's token in this file, so that its address lasts")
      ->needs("--serve")
      ->option_text("FILE");
  add_repeatable(command, "--osc", settings.osc, "Send OSC to PORT, HOST or HOST:PORT (port 9000)")
      ->option_text("ADDRESS");
  add_repeatable(command, "--opentrack", settings.opentrack,
                 "Send the head's pose to OpenTrack (port 4242)")
      ->option_text("ADDRESS");
  command.add_option("--frames", settings.frames, "Stop after this many frames")
      ->check(CLI::Range(1, INT_MAX))
      ->option_text("N");
  add_tracking_options(command, settings.tracking);
  return &command;
}

CLI::App* add_predict(CLI::App& app, PredictSettings& settings) {
  CLI::App& command = *app.add_subcommand("predict", "Find the faces in still images");
  command.add_option("IMAGE", settings.images, "Image files")->required();
  add_repeatable(command, "-o,--out", settings.files,
                 "Write .jsonl, .csv or one annotated .jpg or .png, in place of printing")
      ->option_text("FILE");
  command.add_flag("--whole-image", settings.whole_image,
                   "Each image is one face crop, as Kaggle's are");
  add_model_options(command, settings.model);
  command
      .add_option("--min-width", settings.predictor.min_face_width,
                  "The narrowest face to look for (40)")
      ->option_text("PIXELS");
  add_field_of_view(command, settings.field_of_view);
  return &command;
}

CLI::App* add_bench(CLI::App& app, BenchSettings& settings) {
  CLI::App& command = *app.add_subcommand("bench", "Time each step, on the demo by default");
  command.add_flag("--json", settings.json, "Print one JSON object in place of the tables");
  command.add_option("--frames", settings.frames, "Frames to time at 30 a second (150)")
      ->check(CLI::Range(2, 100000))
      ->option_text("N");
  add_tracking_options(command, settings.tracking);
  return &command;
}

int run(int argc, char** argv) {
  CLI::App app("Puts 15 keypoints on every face in a live video.", "freckle");
  app.set_version_flag("--version", "freckle " FRECKLE_VERSION);
  app.require_subcommand(0, 1);

  TrackSettings track_settings;
  PredictSettings predict_settings;
  BenchSettings bench_settings;
  ModelChoice model;
  bool recipe = false;
  const CLI::App* track = add_track(app, track_settings);
  const CLI::App* predict = add_predict(app, predict_settings);
  const CLI::App* bench = add_bench(app, bench_settings);
  const CLI::App* cameras = app.add_subcommand("cameras", "List the cameras and their modes");
  CLI::App* info = app.add_subcommand("info", "Describe a model");
  info->add_option("MODEL,--model", model.file, "A .frk file; the built-in model by default");
  info->add_flag("--recipe", recipe, "Print only the recipe that trained it");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageStatus;
  }
  if (*track) return run_track(track_settings);
  if (*predict) return run_predict(predict_settings);
  if (*bench) return run_bench(bench_settings);
  if (*cameras) return run_cameras();
  if (*info) return run_info(model, recipe);
  std::fputs(app.help().c_str(), stderr);
  return kUsageStatus;
}

}  // namespace
}  // namespace freckle::app

int main(int argc, char** argv) {
  namespace app = freckle::app;
  app::catch_signals();
  try {
    const int status = app::run(argc, argv);
    if (app::caught_signal() != 0) app::die_by(app::caught_signal());
    return status;
  } catch (const app::ClosedPipe&) {
    app::die_by(app::caught_signal() != 0 ? app::caught_signal() : SIGPIPE);
  } catch (const std::bad_alloc&) {
    app::say("out of memory");
  } catch (const std::exception& error) {
    app::say(error.what());
  }
  return 1;
}
