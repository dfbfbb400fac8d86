// `freckle info`: what a model holds.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/commands/commands.h"
#include "app/outputs/output_file.h"

namespace freckle::app {
namespace {

std::string_view name_of(Activation activation) {
  if (activation == Activation::kLinear) return "linear";
  return activation == Activation::kRectified ? "rectified" : "logistic";
}

// The finder's input has no fixed size, so none of its layers is dense.
std::string describe(const NetworkSpec& network, std::optional<Extent> input) {
  std::string text;
  for (const LayerSpec& layer : network.layers) {
    const LayerShape& shape = layer.shape;
    const bool is_dense = input && input->size() == shape.fan_in() && shape.padding == 0;
    const std::string kind =
        is_dense ? "dense" : fmt::format("{0}x{0} stride {1}", shape.kernel, shape.stride);
    text += fmt::format("  {:<14}{:>5} {}\n", kind, shape.outputs, name_of(layer.activation));
    if (input) input = shape.output_extent(*input);
  }
  return text + fmt::format("  {} {} weights\n", network.weight_count(),
                            network.is_int8() ? "int8" : "float32");
}

std::string describe(const StageSpec& stage) {
  const StageLayout& layout = stage.layout;
  return fmt::format("\nStage '{0}': a {1}x{1} crop to {2} keypoints{3}{4}{5}\n{6}", layout.name,
                     layout.side, layout.keypoint_count(),
                     layout.has_errors ? ", their errors" : "", layout.has_score ? ", a score" : "",
                     layout.mirror_twin ? "; once for each side" : "",
                     describe(stage.network, Extent{layout.side, layout.side, 1}));
}

std::string describe(const Model& model) {
  const ModelSpec& spec = model.spec();
  std::vector<std::string_view> paths;
  for (const KernelPath path : supported_kernel_paths()) paths.push_back(freckle::name_of(path));
  std::string text = fmt::format(
      "Model    {}\nSize     {:.0f} kB\nWork     {:.2f} million multiply-adds for a face\n"
      "Kernel   {} (this CPU runs {})\n",
      spec.name, static_cast<double>(serialize_model(spec).size()) / 1e3,
      static_cast<double>(spec.multiply_adds_per_face()) / 1e6,
      freckle::name_of(model.kernel_path()), fmt::join(paths, ", "));
  for (const StageSpec& stage : spec.stages) text += describe(stage);
  text += spec.finder ? "\nFinder\n" + describe(spec.finder->network, std::nullopt)
                      : "\nNo finder: dlib's stands in, where the build has it.\n";
  return text + fmt::format("\nCredits\n{}\n", spec.credits);
}

}  // namespace

int run_info(const ModelChoice& choice, bool recipe) {
  const Model model = choice.load();
  print(recipe ? model.spec().recipe : describe(model));
  return 0;
}

}  // namespace freckle::app
