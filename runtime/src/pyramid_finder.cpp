// A model's own finder: its fully convolutional network, run over an image pyramid. Each level is
// sampled straight from the image, in bands, so that any part of the search can run by itself.
#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "float_layer.h"
#include "freckle/error.h"
#include "freckle/finder.h"
#include "freckle/sampler.h"
#include "network.h"

namespace freckle {
namespace {

constexpr int kBandWindows = 4096;  // Bounds the memory for a large image.
constexpr int kLeastRows = 3;       // Of windows in a slice: a thinner band is nearly all margin.

// One level: a grid of windows, centred on the image.
struct Level {
  float scale;  // Image pixels in one of the network's.
  int columns;
  int rows;
};

class Pyramid {
 public:
  Pyramid(const FinderSpec& spec, Window window, int width, int height, const Search& search)
      : spec_(spec), window_(window), width_(width), height_(height) {
    const bool is_fine = search.detail == Detail::kFine;
    step_ = is_fine ? spec.level_step : spec.level_step * spec.level_step;
    inset_ = spec.face_width * (is_fine ? 0.25F : 0.4F);
    // A level finds faces up to half a step smaller than its own.
    first_scale_ =
        std::max(search.min_face_width, kLeastFaceWidth) * std::sqrt(step_) / spec.face_width;
  }

  template <class Visit>
  void for_each_level(Visit visit) const {
    // A face cut off by the frame can be larger than the frame.
    const float last_scale = 1.5F * std::min(width_, height_) / spec_.face_width;
    float scale = first_scale_;
    while (scale <= last_scale) {
      visit(Level{scale, windows_along(width_, scale), windows_along(height_, scale)});
      scale *= step_;
    }
  }

  [[nodiscard]] int pixels_under(int windows) const {
    return (windows - 1) * window_.stride + window_.side;
  }

  // Rows and columns may be fractional.
  [[nodiscard]] Point centre_of(const Level& level, float row, float column) const {
    const Point from_middle{column - 0.5F * (level.columns - 1), row - 0.5F * (level.rows - 1)};
    return Placement::whole(width_, height_).centre + level.scale * window_.stride * from_middle;
  }

 private:
  [[nodiscard]] int windows_along(int pixels, float scale) const {
    const float span = pixels / scale - 2 * inset_;
    return std::max(1, static_cast<int>(std::ceil(span / window_.stride)));
  }

  const FinderSpec& spec_;
  Window window_;
  int width_;
  int height_;
  float step_;
  float inset_;  // How near the windows' centres come to the image's edge, in a level's pixels.
  float first_scale_;
};

// Stricter than same_face: a false proposal must not hide a true one of another size.
bool same_proposal(const Placement& a, const Placement& b) {
  // In squares of lengths, since a cluttered image has many pairs to compare.
  const auto [small, large] = std::minmax({dot(a.right, a.right), dot(b.right, b.right)});
  const Point apart = a.centre - b.centre;
  return large < 1.5F * 1.5F * small && dot(apart, apart) < 0.6F * 0.6F * small;
}

class PyramidFinder final : public Finder {
 public:
  explicit PyramidFinder(const Model& model)
      : model_(model),
        spec_(*model_.spec().finder),
        window_(window_of(shapes_of(spec_.network))),
        least_logit_(std::log(spec_.threshold / (1 - spec_.threshold))),
        sampler_(model.kernel_path()),
        network_(spec_.network, model_.packed().finder, kernels_for(model.kernel_path())) {
    hits_.reserve(kBandWindows);
  }

  void find(const ImageView& image, const Search& search,
            std::vector<Proposal>& proposals) override {
    const Pyramid pyramid(spec_, window_, image.width, image.height, search);
    // A slice is a range of the pyramid's rows, laid end to end and weighted by their pixels.
    std::int64_t total = 0;
    pyramid.for_each_level([&](const Level& level) { total += cost_of(pyramid, level); });
    std::int64_t passed = 0;
    hits_.clear();
    pyramid.for_each_level([&](const Level& level) {
      const std::int64_t cost = cost_of(pyramid, level);
      const auto first_row_of = [&](int slice) {
        const std::int64_t into =
            std::clamp<std::int64_t>(total * slice / search.slices - passed, 0, cost);
        const auto row = static_cast<int>((into * level.rows + cost / 2) / cost);
        if (std::min(row, level.rows - row) >= kLeastRows) return row;
        return 2 * row < level.rows ? 0 : level.rows;
      };
      const int end = first_row_of(search.slice + 1);
      const int band = std::max(8, kBandWindows / level.columns);
      for (int row = first_row_of(search.slice); row < end; row += band) {
        scan(image, pyramid, level, row, std::min(band, end - row), search);
      }
      passed += cost;
    });
    merge_hits(proposals);
  }

  // A face scores higher in a window that is centred, scaled and turned to fit it, and a chance
  // pattern lower.
  float look_again(const ImageView& image, const Proposal& proposal) override {
    const Placement fitted = proposal.square.scaled(window_.side / spec_.face_width);
    const float* outputs =
        run_on(image, fitted, window_.side, window_.side, Detail::kCoarse).values;
    return (proposal.score + logistic(clamp_finite(outputs[kFaceLogit], -30, 30))) / 2;
  }

 private:
  static std::int64_t cost_of(const Pyramid& pyramid, const Level& level) {
    return std::int64_t{pyramid.pixels_under(level.columns)} * pyramid.pixels_under(level.rows);
  }

  NetworkOutput run_on(const ImageView& image, const Placement& crop, int width, int height,
                       Detail detail) {
    const std::size_t size = std::size_t{1} * width * height;
    sampler_.crop_local_contrast(image, crop, width, height, {grow(input_, size), size}, detail);
    return network_.run(input_.data(), height, width);
  }

  void scan(const ImageView& image, const Pyramid& pyramid, const Level& level, int first_row,
            int rows, const Search& search) {
    const int width = pyramid.pixels_under(level.columns);
    const int height = pyramid.pixels_under(rows);
    const Placement band{
        pyramid.centre_of(level, first_row + 0.5F * (rows - 1), 0.5F * (level.columns - 1)),
        {0.5F * level.scale * width, 0},
        {0, 0.5F * level.scale * height}};
    const NetworkOutput output = run_on(image, band, width, height, search.detail);

    const float least_logit = least_logit_ - search.leniency;
    const float face_width = level.scale * spec_.face_width;
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < level.columns; ++x) {
        const float* window = output.at(y, x);
        if (!(window[kFaceLogit] >= least_logit)) continue;
        const auto bounded = [&](FinderOutput i) { return clamp_finite(window[i], -1.5F, 1.5F); };
        const Point centre = pyramid.centre_of(level, first_row + y, x) +
                             face_width * Point{bounded(kOffsetX), bounded(kOffsetY)};
        const float half_width = face_width / 2 * std::exp(bounded(kLogScale));
        hits_.push_back(
            {Placement::square(centre, half_width, bounded(kRoll)), logistic(window[kFaceLogit])});
      }
    }
  }

  // Each proposal is the mean of the best remaining hit and its neighbours, weighted by score.
  void merge_hits(std::vector<Proposal>& proposals) {
    std::ranges::sort(hits_, {}, [](const Proposal& hit) {
      return std::tuple(-hit.score, hit.square.centre.y, hit.square.centre.x);
    });
    proposals.clear();
    for (std::size_t i = 0; i < hits_.size() && proposals.size() < kMaxProposals; ++i) {
      const Proposal best = hits_[i];
      if (best.score == 0) continue;
      Placement sum{{}, {}, {}};
      float weight = 0;
      for (Proposal& hit : std::span(hits_).subspan(i)) {
        if (hit.score == 0 || !same_proposal(best.square, hit.square)) continue;
        sum.centre += hit.score * hit.square.centre;
        sum.right += hit.score * hit.square.right;
        sum.down += hit.score * hit.square.down;
        weight += std::exchange(hit.score, 0);
      }
      sum.centre = (1 / weight) * sum.centre;
      proposals.push_back({sum.scaled(1 / weight), best.score});
    }
  }

  static constexpr std::size_t kMaxProposals = 4096;

  Model model_;
  const FinderSpec& spec_;
  Window window_;
  float least_logit_;
  Sampler sampler_;
  Network network_;
  AlignedVector<float> input_;
  std::vector<Proposal> hits_;
};

}  // namespace

std::int64_t search_multiply_adds(const FinderSpec& finder, int width, int height,
                                  float min_face_width) {
  const Pyramid pyramid(finder, window_of(shapes_of(finder.network)), width, height,
                        {min_face_width});
  std::int64_t count = 0;
  pyramid.for_each_level([&](const Level& level) {
    count += finder.network.multiply_adds(
        {pyramid.pixels_under(level.rows), pyramid.pixels_under(level.columns), 1});
  });
  return count;
}

std::unique_ptr<Finder> make_finder(const Model& model) {
  if (!model.spec().finder) {
    throw Error("the model '" + model.spec().name + "' has no finder of its own; give it one");
  }
  return std::make_unique<PyramidFinder>(model);
}

}  // namespace freckle
