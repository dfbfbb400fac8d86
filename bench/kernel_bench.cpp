// Every kernel path on the built-in model's layers, and on the paper's net, beside their peers.
#include <benchmark/benchmark.h>

#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "bench/peak.h"
#include "bench/peers.h"
#include "freckle/model.h"
#include "network.h"

namespace freckle::bench {
namespace {

// `prepare` is called only if the benchmark is chosen.
void add(const std::string& name, std::int64_t multiply_adds, std::function<Work()> prepare) {
  benchmark::RegisterBenchmark(name.c_str(), [=, prepare = std::move(prepare)](auto& state) {
    const Work work = prepare();
    while (state.KeepRunning()) work();
    state.counters["multiply_adds"] = static_cast<double>(multiply_adds);
    state.SetItemsProcessed(state.iterations() * multiply_adds);
  })->Unit(benchmark::kMicrosecond);
}

// A network that has run once, with the jobs that it gave to the kernel: so a layer is timed by
// itself on the very buffers and weights that it has in use.
class Rehearsal {
 public:
  Rehearsal(const NetworkSpec& spec, Extent extent, KernelPath path)
      : kernels_(kernels_for(path)),
        packed_(pack_network(spec, kernels_)),
        network_(spec, packed_, kernels_),
        extent_(extent),
        input_(extent.size()) {
    for (std::size_t i = 0; i < input_.size(); ++i) input_[i] = std::sin(static_cast<float>(i));
    static std::vector<LayerJob> recorded;  // The hook is a plain function, and cannot capture.
    kernels_.run_layer = [](const LayerJob& job) { recorded.push_back(job); };
    run();
    jobs_.swap(recorded);
    kernels_ = kernels_for(path);
    run();
  }

  void run() { network_.run(input_.data(), extent_.height, extent_.width); }
  void run_layer(std::size_t layer) const { kernels_.run_layer(jobs_[layer]); }

 private:
  Kernels kernels_;
  PackedNetwork packed_;
  Network network_;
  Extent extent_;
  std::vector<float> input_;
  std::vector<LayerJob> jobs_;
};

void add_layers(const std::string& network_name, const NetworkSpec& network, const Extent first) {
  Extent input = first;
  for (std::size_t i = 0; i < network.layers.size(); ++i) {
    const LayerShape shape = network.layers[i].shape;
    const Extent output = shape.output_extent(input);
    const std::int64_t multiply_adds = std::int64_t{output.size()} * shape.fan_in();
    const std::string name = (output.height * output.width == 1 ? "dense/" : "convolution/") +
                             network_name + "." + std::to_string(i) + "/";
    for (const KernelPath path : supported_kernel_paths()) {
      add(name + std::string(name_of(path)), multiply_adds, [=, &network]() -> Work {
        return
            [=, ready = std::make_shared<Rehearsal>(network, first, path)] { ready->run_layer(i); };
      });
    }
    add(name + "eigen", multiply_adds, [=] { return eigen_layer(shape, input); });
    add(name + "onednn", multiply_adds, [=] { return onednn_layer(shape, input); });
    input = output;
  }
}

// The small DBN-3 has no convolutions, and time does not depend on what its weights are.
NetworkSpec paper_network() {
  NetworkSpec network{.input_scale = 16};
  for (const LayerShape shape : {LayerShape{1, 1000, 32}, LayerShape{1000, 1000},
                                 LayerShape{1000, 4000}, LayerShape{4000, 2 * kKeypointCount}}) {
    network.layers.push_back(
        {.shape = shape,
         .activation = Activation::kLogistic,
         .int8_weights = std::vector<std::int8_t>(1UL * shape.fan_in() * shape.outputs, 1),
         .scales = std::vector<float>(shape.outputs, 1e-5F),
         .biases = std::vector<float>(shape.outputs)});
  }
  network.layers.back().activation = Activation::kLinear;
  return network;
}

void add_paper(const NetworkSpec& network) {
  const std::int64_t weights = network.weight_count();
  for (const KernelPath path : supported_kernel_paths()) {
    add("paper/" + std::string(name_of(path)), weights, [=, &network]() -> Work {
      return
          [ready = std::make_shared<Rehearsal>(network, Extent{32, 32, 1}, path)] { ready->run(); };
    });
  }
  add("paper/eigen", weights, [&] { return eigen_dense_network(network); });
  add("paper/read", weights, [=] { return read_bytes(weights); });
}

void add_model(const ModelSpec& model) {
  for (const KernelPath path : supported_kernel_paths()) {
    if (const std::int64_t multiply_adds = run_at_peak(path)) {
      add("peak/" + std::string(name_of(path)), multiply_adds,
          [=]() -> Work { return [=] { run_at_peak(path); }; });
    }
  }
  for (const auto& [layout, network, trust] : model.stages) {
    add_layers(layout.name, network, {layout.side, layout.side, 1});
  }
  if (model.finder) {
    // About the finest level of a search of 640x480.
    const int width =
        static_cast<int>(640 * model.finder->face_width / 48 / std::sqrt(model.finder->level_step));
    add_layers("finder", model.finder->network, {width * 3 / 4, width, 1});
  }
}

}  // namespace
}  // namespace freckle::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  const freckle::Model model = freckle::Model::built_in();
  const freckle::NetworkSpec paper = freckle::bench::paper_network();
  benchmark::AddCustomContext("kernel", std::string(name_of(model.kernel_path())));
  freckle::bench::add_model(model.spec());
  freckle::bench::add_paper(paper);
  benchmark::RunSpecifiedBenchmarks();
}
