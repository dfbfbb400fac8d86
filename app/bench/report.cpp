#include "app/bench/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "app/outputs/text.h"

namespace freckle::app {
namespace {

// Those that have any times.
std::vector<const Series*> calls_of(const Timings& timings) {
  std::vector calls = {&timings.tracked_frame, &timings.search_frame, &timings.capture_to_result};
  std::erase_if(calls, [](const Series* series) { return series->microseconds.empty(); });
  return calls;
}

std::string table_row(const Series& series, std::string_view indent) {
  return fmt::format("{:<22}{:>10.1f}{:>10.1f}{:>10.1f}{:>8}\n", std::string(indent) + series.name,
                     series.percentile(0.5), series.percentile(0.99), series.percentile(1),
                     series.microseconds.size());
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
  std::string text = fmt::format("\n{:<22}{:>10}{:>10}{:>10}{:>8}\n", title, "p50 us", "p99 us",
                                 "max us", "frames");
  for (const Series* call : calls_of(timings)) text += table_row(*call, "  ");
  text += "  steps\n";
  for (const Series& step : timings.steps) text += table_row(step, "    ");
  return text + histogram(timings.tracked_frame);
}

// "JSON line" becomes "json_line".
std::string json_member(const Series& series, std::string_view suffix) {
  std::string key;
  for (const unsigned char c : series.name) key += c == ' ' ? '_' : std::tolower(c);
  return fmt::format(R"({}:{{"p50":{:.2f},"p99":{:.2f},"max":{:.2f},"frames":{}}})",
                     json_string(key += suffix), series.percentile(0.5), series.percentile(0.99),
                     series.percentile(1), series.microseconds.size());
}

std::string json_members(const Timings& timings) {
  std::string text;
  for (const Series* call : calls_of(timings)) text += json_member(*call, "_us") + ',';
  std::vector<std::string> steps(timings.steps.size());
  std::ranges::transform(timings.steps, steps.begin(),
                         [](const Series& step) { return json_member(step, ""); });
  return text + fmt::format(R"("steps_us":{{{}}})", fmt::join(steps, ","));
}

}  // namespace

std::string as_table(const Measurements& measurements) {
  const auto& m = measurements;
  std::string text = fmt::format(
      "CPU       {}\nKernel    {}\nModel     {}\nSource    {}, {}x{}\n"
      "Start-up  {:.1f} ms from loading the model to the first result\n",
      m.cpu, m.kernel, m.model, m.source, m.width, m.height, m.startup_ms);
  if (m.peak_memory_mb) text += fmt::format("Memory    {:.1f} MB at most\n", *m.peak_memory_mb);
  return text + table("Back to back", m.back_to_back) + table("Paced, as in use", m.paced);
}

std::string as_json(const Measurements& measurements) {
  const auto& m = measurements;
  std::string text = fmt::format(
      R"({{"cpu":{},"kernel":{},"model":{},"source":{},"width":{},"height":{},"startup_ms":{:.2f},)",
      json_string(m.cpu), json_string(m.kernel), json_string(m.model), json_string(m.source),
      m.width, m.height, m.startup_ms);
  if (m.peak_memory_mb) text += fmt::format(R"("peak_memory_mb":{:.1f},)", *m.peak_memory_mb);
  return text + json_members(m.back_to_back) + ",\"paced\":{" + json_members(m.paced) + "}}\n";
}

}  // namespace freckle::app
