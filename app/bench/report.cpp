#include "app/bench/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <utility>

#include "app/outputs/fields.h"
#include "app/outputs/json.h"

namespace freckle::app {
namespace {

// Those that have any times.
std::vector<const Series*> calls_of(const Timings& timings) {
  std::vector calls = {&timings.frame, &timings.tracked_frame, &timings.search_frame,
                       &timings.capture_to_result};
  std::erase_if(calls, [](const Series* series) { return series->microseconds.empty(); });
  return calls;
}

std::string table_row(const Series& series, std::string_view indent) {
  return fmt::format("{:<22}{:>10.1f}{:>10.1f}{:>10.1f}{:>10.1f}{:>8}\n",
                     std::string(indent) + series.name, series.mean(), series.percentile(0.5),
                     series.percentile(0.99), series.percentile(1), series.microseconds.size());
}

// Two bins to an octave, so that the usual frame and the rare slow one both show.
std::string histogram(const Series& series) {
  constexpr int kLongestBar = 40;
  if (series.microseconds.empty()) return "";
  std::map<int, int> counts;
  int most = 0;
  for (const double time : series.microseconds) {
    most = std::max(most, ++counts[static_cast<int>(2 * std::log2(std::max(1.0, time)))]);
  }
  std::string text = fmt::format("\n  {}s, by microseconds\n", series.name);
  for (int next = counts.begin()->first; const auto& [bin, count] : counts) {
    if (bin != std::exchange(next, bin + 1)) text += "         ...\n";
    const std::string bar((kLongestBar * count + most - 1) / most, '#');
    text += fmt::format("  {:>7.0f} to {:<7.0f}{:>5} {}\n", std::exp2(bin / 2.0),
                        std::exp2((bin + 1) / 2.0), count, bar);
  }
  return text;
}

std::string table(std::string_view title, const Timings& timings) {
  std::string text = fmt::format("\n{:<22}{:>10}{:>10}{:>10}{:>10}{:>8}\n", title, "mean us",
                                 "p50 us", "p99 us", "max us", "frames");
  for (const Series* call : calls_of(timings)) text += table_row(*call, "  ");
  text += "  steps\n";
  for (const Series& step : timings.steps) text += table_row(step, "    ");
  return text + histogram(timings.tracked_frame);
}

constexpr double kSteps = 100;  // In a microsecond, millisecond or megabyte.

// "JSON line" becomes "json_line".
void add_series(Json& json, const Series& series, std::string_view suffix) {
  std::string key;
  for (const unsigned char c : series.name) key += c == ' ' ? '_' : std::tolower(c);
  json[key.append(suffix)] = {{"mean", rounded(series.mean(), kSteps)},
                              {"p50", rounded(series.percentile(0.5), kSteps)},
                              {"p99", rounded(series.percentile(0.99), kSteps)},
                              {"max", rounded(series.percentile(1), kSteps)},
                              {"frames", series.microseconds.size()}};
}

void add_timings(Json& json, const Timings& timings) {
  for (const Series* call : calls_of(timings)) add_series(json, *call, "_us");
  Json& steps = json["steps_us"] = Json::object();
  for (const Series& step : timings.steps) add_series(steps, step, "");
}

}  // namespace

std::string as_table(const Measurements& measurements) {
  const auto& m = measurements;
  std::string text = fmt::format(
      "Mean      {:.0f} us a frame, paced at {:.4g} frames a second, search included\n"
      "p99       {:.0f} us\n"
      "Load      {:.2f}% of one core, without decoding or drawing\n\n",
      m.paced.frame.mean(), m.frame_rate, m.paced.frame.percentile(0.99), 100 * m.core_share());
  text += fmt::format(
      "CPU       {}\nKernel    {}\nModel     {}\nSource    {}, {}x{}{}\n"
      "Start-up  {:.1f} ms from loading the model to the first result\n",
      m.cpu, m.kernel, m.model, m.source, m.width, m.height,
      m.is_demo() ? ": a moving photograph; name a clip or camera to time real video" : "",
      m.startup_ms);
  if (m.peak_memory_mb) text += fmt::format("Memory    {:.1f} MB at most\n", *m.peak_memory_mb);
  return text + table("Paced, as in use", m.paced) + table("Back to back", m.back_to_back);
}

std::string as_json(const Measurements& measurements) {
  const auto& m = measurements;
  Json json = {{"cpu", m.cpu},
               {"kernel", m.kernel},
               {"model", m.model},
               {"source", m.source},
               {"width", m.width},
               {"height", m.height},
               {"startup_ms", rounded(m.startup_ms, kSteps)}};
  if (m.peak_memory_mb) json["peak_memory_mb"] = rounded(*m.peak_memory_mb, kSteps);
  add_timings(json, m.back_to_back);
  json["paced"] = {{"frame_rate", m.frame_rate}, {"core_share", rounded(m.core_share(), 1e6)}};
  add_timings(json["paced"], m.paced);
  return to_text(json) + '\n';
}

}  // namespace freckle::app
