#include "trainer/report/fit_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/os/atomic_file.h"
#include "trainer/evaluation/outcomes.h"
#include "trainer/report/chart.h"
#include "trainer/report/markup.h"
#include "trainer/report/pictures.h"

namespace freckle::train {
namespace {

constexpr std::size_t kFacesInRow = 6;

constexpr std::string_view kStyle = R"(
body { font: 15px/1.45 sans-serif; max-width: 1170px; margin: 2em auto; padding: 0 1em; color: #222 }
img, svg { max-width: 100%; height: auto }
table { border-collapse: collapse }
th, td { padding: 2px 14px; text-align: right; border-bottom: 1px solid #ddd }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
pre { white-space: pre-wrap; background: #f4f4f4; padding: 1em }
)";

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, escaped(text));
}

std::string table_of(const Table& table) {
  std::string html = "<table>\n";
  for (const auto& row : table) {
    html += "<tr>";
    for (const std::string& cell : row) html += element(&row == table.data() ? "th" : "td", cell);
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

std::string picture(std::string_view title, const Png& png) {
  return element("h3", title) + fmt::format("<img alt=\"{}\" src=\"data:image/png;base64,{}\"/>\n",
                                            escaped(title), base64(png));
}

std::string accuracy_section(const std::vector<Outcome>& of_float,
                             const std::vector<Outcome>& of_int8, Start start,
                             const ModelSpec& model) {
  const Scores scores = scores_of(of_int8, model);
  Table table = {{"", "Error, % of the outer eye distance", "RMSE, pixels"}};
  const auto add = [&](std::string_view name, const Accuracy& accuracy) {
    table.push_back({std::string(name), to_text(accuracy.error, 2), to_text(accuracy.rmse, 3)});
  };
  add("All keypoints, float32", accuracy_of(of_float));
  add("All keypoints, int8", scores.overall);
  for (int k = 0; k < kKeypointCount; ++k) add(kKeypointNames[k], scores.keypoints[k]);
  return element("h2", "Error") +
         element("p", fmt::format("On the {} validation faces, {}, with 95% intervals. These faces "
                                  "chose the best epoch, so new faces may score a little worse.",
                                  scores.faces, description_of(start))) +
         table_of(table);
}

Series series_of(const std::string& name, const std::vector<float>& by_epoch) {
  Series series{name};
  for (const float value : by_epoch) series.points.push_back({series.points.size() + 1.0, value});
  return series;
}

std::string curves_section(const std::vector<Curve>& curves) {
  std::string html =
      element("h2", "Learning curves") + element("p",
                                                 "The training measure is taken under augmentation "
                                                 "and dropout, so it can be the higher one.");
  for (const Curve& curve : curves) {
    const Chart chart{
        curve.name,
        fmt::format("epoch (best: {}{})", curve.best_epoch, curve.diverged ? "; diverged" : ""),
        curve.measure,
        {series_of("training", curve.training), series_of("validation", curve.validation)},
        Scale::kLogarithmic};
    html += to_svg({&chart, 1});
  }
  return html;
}

std::string faces_section(std::vector<Outcome> outcomes) {
  if (outcomes.empty()) return "";
  sort_worst_first(outcomes);
  const std::size_t count = std::min(kFacesInRow, outcomes.size());
  const auto row_from = [&](std::size_t first) {
    return contact_sheet(std::span(outcomes).subspan(first, count), kFacesInRow);
  };
  return element("h2", "Faces") +
         element("p",
                 "Labels are blue rings. The int8 model's points are green on the subject's left "
                 "and red on the right.") +
         picture("Best", row_from(outcomes.size() - count)) +
         picture("Median", row_from((outcomes.size() - count) / 2)) + picture("Worst", row_from(0));
}

using NamedNetworks = std::vector<std::pair<std::string, const NetworkSpec*>>;

NamedNetworks networks_of(const ModelSpec& model) {
  NamedNetworks networks;
  for (const StageSpec& stage : model.stages)
    networks.emplace_back(stage.layout.name, &stage.network);
  if (model.finder) networks.emplace_back("finder", &model.finder->network);
  return networks;
}

std::string filters_section(const ModelSpec& model) {
  std::string html =
      element("h2", "First-layer filters") +
      element("p", "After fine-tuning. Each is scaled to its own range, with zero as mid grey.");
  for (const auto& [name, network] : networks_of(model)) {
    html += picture(name, filter_sheet(network->layers.front()));
  }
  return html;
}

std::string sparsity_section(const ModelSpec& model) {
  Table table = {{"Layer", "Weights", "Largest", "Under 10% of it", "Under 1%", "Under 0.1%"}};
  for (const auto& [name, network] : networks_of(model)) {
    for (int number = 1; const LayerSpec& layer : network->layers) {
      const std::vector<float>& weights = layer.weights;
      const float largest =
          std::abs(std::ranges::max(weights, {}, [](float w) { return std::abs(w); }));
      const auto under = [&](float share) {
        const auto count =
            std::ranges::count_if(weights, [&](float w) { return std::abs(w) <= share * largest; });
        return fmt::format("{:.1f}%", 100.0 * count / weights.size());
      };
      table.push_back({fmt::format("{} {}", name, number++), std::to_string(weights.size()),
                       fmt::format("{:.3g}", largest), under(0.1F), under(0.01F), under(0.001F)});
    }
  }
  return element("h2", "Weight sparsity") + table_of(table);
}

std::string report_of(const Fitted& fitted, const ModelSpec& int8, const Recipe& recipe,
                      const Corpus& corpus) {
  FaceSet faces;
  for (const DataSet& set : corpus) {
    if (set.recipe.role != Role::kFaces) continue;
    faces.insert(faces.end(), set.validation.begin(), set.validation.end());
  }
  const ModelSpec& model = fitted.model;
  const Start start =
      recipe.framing == Framing::kWholeImage ? Start::kWholeImage : Start::kLabelBox;
  const std::vector<Outcome> outcomes = predict_faces(Model(int8), faces, start);
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta "
      "charset=\"utf-8\"/>\n{}<style>{}</style></head><body>\n{}</body></html>\n",
      element("title", model.name), kStyle,
      element("h1", model.name) + element("p", model.credits) +
          accuracy_section(predict_faces(Model(model), faces, start), outcomes, start, model) +
          curves_section(fitted.curves) + faces_section(outcomes) + filters_section(model) +
          sparsity_section(model) + element("h2", "Recipe") + element("pre", model.recipe));
}

}  // namespace

void save_fitted(const FitFiles& files, const Fitted& fitted, const Recipe& recipe,
                 const Corpus& corpus) {
  io::write_atomically(files.float32, serialize_model(fitted.model));
  const ModelSpec int8 = quantize(fitted.model, recipe, corpus);
  io::write_atomically(files.int8, serialize_model(int8));
  io::write_atomically(files.report, report_of(fitted, int8, recipe, corpus));
}

}  // namespace freckle::train
