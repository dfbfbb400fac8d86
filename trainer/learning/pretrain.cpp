#include <fmt/format.h>

#include <numeric>

#include "trainer/learning/phase.h"
#include "trainer/learning/training.h"
#include "trainer/nets/net.h"
#include "trainer/nets/rbm.h"

namespace freckle::train {
namespace {

constexpr int kPatchesPerExample = 4;
constexpr int kMostValidationExamples = 1000;

// He's deviation for rectified units. It suits logistic ones too, whose inputs it keeps near 1.
float random_deviation(const LayerShape& shape) { return std::sqrt(2.0F / shape.fan_in()); }

float root_mean_square(std::span<const float> values) {
  const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  return static_cast<float>(std::sqrt(squares / values.size()));
}

// Turns images into the visible vectors of the next RBM.
class Feed {
 public:
  Feed(const NetworkSpec& below, int side, const LayerShape& shape, bool sampled)
      : below_(below, side, {}), shape_(shape), extent_{side, side, 1}, sampled_(sampled) {
    for (const LayerSpec& layer : below.layers) extent_ = layer.shape.output_extent(extent_);
  }

  const Matrix& operator()(Matrix& inputs, Random& random) {
    Matrix& values = below_.forward(inputs);
    if (sampled_) sample_bernoulli(values, random);
    if (scale != 1) values *= scale;
    return shape_.fan_in() == extent_.size() ? values : patches_of(values, random);
  }

  float scale = 1;

 private:
  const Matrix& patches_of(const Matrix& values, Random& random) {
    const int run = shape_.kernel * extent_.channels;
    patches_.setZero(kPatchesPerExample * values.rows(), shape_.fan_in());
    // With padding, a kernel can be larger than its input.
    const int fits = std::min(shape_.kernel, extent_.width);
    for (Eigen::Index i = 0; i < patches_.rows(); ++i) {
      const auto top = static_cast<int>(random.next() % (extent_.height - fits + 1));
      const auto left = static_cast<int>(random.next() % (extent_.width - fits + 1));
      for (int y = 0; y < fits; ++y) {
        patches_.row(i).segment(y * run, fits * extent_.channels) =
            values.row(i / kPatchesPerExample)
                .segment(((top + y) * extent_.width + left) * extent_.channels,
                         fits * extent_.channels);
      }
    }
    return patches_;
  }

  Net below_;
  LayerShape shape_;
  Extent extent_;
  bool sampled_;
  Matrix patches_;
};

// Only logistic units give the probabilities that a binary RBM models.
bool is_gaussian(const NetRecipe& recipe, const NetworkSpec& below) {
  return below.layers.empty() || recipe.activation == Activation::kRectified;
}

LayerSpec train_rbm(const Training& training, const NetworkSpec& below, const LayerShape& shape,
                    const Schedule& schedule, Random random) {
  const Pretraining& settings = training.recipe.pretrain;
  const Activation hidden = training.recipe.activation;
  const bool gaussian = is_gaussian(training.recipe, below);
  std::unique_ptr<Rbm> rbm;
  if (gaussian) {
    rbm = std::make_unique<GaussianRbm>(shape, hidden, settings.corruption, random.fork(0),
                                        fastest_precision());
  } else {
    rbm = std::make_unique<BinaryRbm>(shape, settings.gibbs_steps, random.fork(0),
                                      fastest_precision());
  }
  const bool sampled = settings.sampled && !gaussian;
  Feed feed(below, training.task.side(), shape, sampled);

  BatchMaker plain(training.task, as_in_use(training.recipe.augment), training.subjects);
  std::vector<Matrix> validation;
  Random draws = random.fork(1);
  for (Batch& batch : batches_of(plain, training.subjects.validation, 1, kMostValidationExamples,
                                 random.fork(2))) {
    validation.push_back(feed(batch.inputs, draws));
  }
  if (gaussian && !below.layers.empty()) {  // The corruption is meant for inputs of size 1.
    feed.scale = 1 / std::max(root_mean_square(span_of(validation.front())), 1e-6F);
    for (Matrix& visible : validation) visible *= feed.scale;
  }

  BatchMaker maker(training.task, training.recipe.augment, training.subjects);
  Batch batch;
  training.curves.push_back(run_phase(
      {.name = fmt::format("{}, RBM {}", training.name, below.layers.size() + 1),
       .measure = gaussian ? "score-matching cost" : "reconstruction error",
       .identity = fmt::format("{} {} {}x{} {} {} {} {} {} {}", training.identity, describe(below),
                               shape.outputs, shape.kernel, static_cast<int>(hidden),
                               settings.corruption, settings.gibbs_steps, sampled,
                               describe(schedule), describe(training.recipe.augment)),
       .data = training.data,
       .random = random.fork(3),
       .schedule = schedule,
       .subjects = training.subjects.pretrain,
       .parameters = rbm->parameters(),
       .learn =
           [&](std::span<const Subject* const> subjects, Random step, Optimiser& optimiser) {
             maker.make(subjects, step.fork(0), batch);
             return rbm->learn(feed(batch.inputs, step), step, &optimiser);
           },
       .validate =
           [&] {
             Random noise = random.fork(4);
             float sum = 0;
             for (const Matrix& visible : validation) sum += rbm->learn(visible, noise, nullptr);
             return sum / validation.size();
           }},
      training.options));

  LayerSpec layer = rbm->layer();
  if (hidden == Activation::kRectified) {
    // A rectifier does not care about scale, but the optimiser does: give it what it is tuned for.
    const float gain = random_deviation(shape) / root_mean_square(layer.weights);
    for (float& weight : layer.weights) weight *= gain;
    for (float& bias : layer.biases) bias *= gain / feed.scale;
  }
  return layer;
}

}  // namespace

StartingNet pretrain(const Training& training, const std::vector<LayerShape>& shapes) {
  const Pretraining& settings = training.recipe.pretrain;
  const Activation hidden = training.recipe.activation;
  StartingNet start;
  NetworkSpec& network = start.network;
  for (const LayerShape& shape : std::span(shapes).first(shapes.size() - 1)) {
    const Random random = training.random.fork(network.layers.size() + 1);
    const Schedule& schedule =
        is_gaussian(training.recipe, network) ? settings.gaussian : settings.binary;
    network.layers.push_back(schedule.epochs > 0
                                 ? train_rbm(training, network, shape, schedule, random)
                                 : random_layer(shape, hidden, random_deviation(shape), random));
  }
  network.layers.push_back(random_layer(shapes.back(), Activation::kLinear, 0, training.random));
  if (hidden == Activation::kLogistic) {
    start.first_gain = 1 / (settings.corruption * settings.corruption);
  }
  return start;
}

}  // namespace freckle::train
