#include "trainer/render/scenery.h"

#include <opencv2/imgproc.hpp>

#include "trainer/render/curves.h"
#include "trainer/render/photography.h"

namespace freckle::train {
namespace {

class Painter {
 public:
  Painter(int side, Random& random) : side_(side), random_(random), picture_(side, side) {
    picture_.setTo(grey());
  }

  cv::Mat1b& picture() { return picture_; }

  // Overlapping shapes of all sizes, which have the statistics of natural pictures.
  void dead_leaves() {
    const float boxes = random_.uniform(-0.5F, 1.5F);
    const float turn = random_.chance(0.5F) ? 0 : 180;
    const int count = whole_number(random_, 15, 150);
    for (int i = 0; i < count; ++i) {
      const float size = side_ * random_.uniform(0.3F, 1) / std::sqrt(1.0F + i);
      const cv::RotatedRect shape(anywhere(), {size, size * log_uniform(random_, 0.2F, 2)},
                                  random_.within(turn));
      if (random_.chance(boxes)) {
        box(shape, grey());
      } else {
        cv::ellipse(picture_, shape, grey(), cv::FILLED);
      }
    }
  }

  // Windows, keys, shelves or tiles.
  void grid() {
    const cv::Point2f corner = anywhere() - cv::Point2f(0.3F * side_, 0.3F * side_);
    const cv::Size2f cell{side_ * log_uniform(random_, 0.03F, 0.25F),
                          side_ * log_uniform(random_, 0.03F, 0.25F)};
    const int columns = whole_number(random_, 2, 10);
    const int rows = whole_number(random_, 1, 8);
    cv::rectangle(picture_,
                  cv::Rect2f(corner, cv::Size2f(cell.width * columns, cell.height * rows)), grey(),
                  cv::FILLED);
    const cv::Size2f pane{cell.width * random_.uniform(0.3F, 0.92F),
                          cell.height * random_.uniform(0.3F, 0.92F)};
    const float tone = grey();
    const float frame = grey();
    const float variety = 90 * square(random_.uniform());
    for (int i = 0; i < rows * columns; ++i) {
      const int row = i / columns;
      const cv::Point2f centre =
          corner + cv::Point2f((i % columns + 0.5F) * cell.width, (row + 0.5F) * cell.height);
      box({centre, pane + cv::Size2f(2, 2), 0}, frame);
      box({centre, pane, 0}, normal(random_, tone, variety));
    }
  }

  void text() {
    const float size = side_ * log_uniform(random_, 0.0012F, 0.012F);
    const int font =
        whole_number(random_, cv::FONT_HERSHEY_SIMPLEX, cv::FONT_HERSHEY_SCRIPT_COMPLEX);
    const int weight = 1 + static_cast<int>(size * random_.uniform(0, 3));
    const float tone = grey();
    cv::Point2f start = anywhere() - cv::Point2f(0.3F * side_, 0);
    for (int line = whole_number(random_, 1, 6); line > 0; --line, start.y += 32 * size) {
      std::string letters(whole_number(random_, 2, 16), ' ');
      for (char& letter : letters) letter = static_cast<char>(whole_number(random_, '0', 'z'));
      cv::putText(picture_, letters, start, font, size, tone, weight);
    }
  }

  // Cables, branches and the edges of furniture.
  void lines() {
    const float tone = grey();
    for (int i = whole_number(random_, 2, 25); i > 0; --i) {
      const cv::Point2f from = anywhere();
      const cv::Point2f to =
          random_.pick(std::vector{anywhere(), cv::Point2f(from.x, 0), cv::Point2f(0, from.y)});
      cv::line(picture_, from, to, normal(random_, tone, 30),
               whole_number(random_, 1, 1 + side_ / 50));
    }
  }

  // Or grass, or foliage.
  void fur() {
    const Noise noise(random_);
    const float scale = log_uniform(random_, 2, 10) / side_;
    const float reach = side_ * log_uniform(random_, 0.01F, 0.08F);
    const float tone = grey();
    const cv::Point2f centre = anywhere();
    for (int i = 0; i < side_ * side_ / 16; ++i) {
      const cv::Point2f root =
          centre + side_ * cv::Point2f(normal(random_, 0, 0.22F), normal(random_, 0, 0.22F));
      const float angle = 3 * noise(scale * root.x, scale * root.y) + random_.within(0.4F);
      const float patch = 90 * noise(2 * scale * root.y, 2 * scale * root.x);
      cv::line(picture_, root, root + reach * cv::Point2f(std::sin(angle), std::cos(angle)),
               normal(random_, tone + patch, 22));
    }
  }

  // Two round things over a bar: a socket, a loudspeaker, the front of a car.
  void false_face() {
    const cv::Point2f centre = anywhere();
    const float size = side_ * log_uniform(random_, 0.08F, 0.45F);
    const cv::RotatedRect body(
        centre, {size * random_.uniform(1, 1.8F), size * random_.uniform(0.9F, 1.8F)}, 0);
    if (random_.chance(0.65F)) {
      box(body, grey());
    } else {
      cv::ellipse(picture_, body, grey(), cv::FILLED);
    }
    const cv::Point2f offset =
        size * cv::Point2f(random_.uniform(0.18F, 0.4F), -random_.uniform(0.05F, 0.3F));
    const bool is_square = random_.chance(0.3F);
    float width = size * random_.uniform(0.12F, 0.4F);
    for (int ring = whole_number(random_, 1, 3); ring > 0; --ring, width *= 0.65F) {
      const float tone = grey();
      for (const float side : {-1.0F, 1.0F}) {
        const cv::RotatedRect knob(centre + cv::Point2f(side * offset.x, offset.y), {width, width},
                                   0);
        if (is_square) {
          box(knob, tone);
        } else {
          cv::ellipse(picture_, knob, tone, cv::FILLED);
        }
      }
    }
    box({centre + cv::Point2f(0, size * random_.uniform(0.2F, 0.45F)),
         {size * random_.uniform(0.1F, 0.8F), size * random_.uniform(0.03F, 0.25F)},
         0},
        grey());
  }

  void cut_out(const FaceSet& textures) {
    cv::Mat1b mask(picture_.size(), std::uint8_t{0});
    const cv::Size2f size{side_ * random_.uniform(0.2F, 1), side_ * random_.uniform(0.2F, 1)};
    cv::ellipse(mask, {anywhere(), size, random_.within(90)}, 255, cv::FILLED);
    random_crop(textures, side_, random_).copyTo(picture_, mask);
  }

  void view_from_aside() {
    const cv::Matx33f view{1,
                           normal(random_, 0, 0.12F),
                           0,
                           normal(random_, 0, 0.15F),
                           1,
                           0,
                           random_.within(0.45F) / side_,
                           random_.within(0.25F) / side_,
                           1};
    cv::warpPerspective(picture_.clone(), picture_, view, picture_.size(),
                        cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REFLECT);
  }

  // Uneven light, and the grain of surfaces.
  void shade() {
    const Noise noise(random_);
    const float broad = log_uniform(random_, 1.5F, 10) / side_;
    const float fine = random_.uniform(0.2F, 0.8F);
    const float shading = random_.uniform(0.1F, 0.6F);
    const float grain = 25 * square(random_.uniform());
    const int side = side_;
    for (int y = 0; y < side; ++y) {
      std::uint8_t* row = picture_[y];
      for (int x = 0; x < side; ++x) {
        const float lit = row[x] * (1 + shading * noise(broad * x, broad * y)) +
                          grain * noise(fine * x, fine * y);
        row[x] = static_cast<std::uint8_t>(255 * clamp01(lit / 255));
      }
    }
  }

 private:
  float grey() { return random_.uniform(5, 250); }
  cv::Point2f anywhere() { return {random_.uniform(0, side_), random_.uniform(0, side_)}; }

  void box(const cv::RotatedRect& shape, float tone) {
    std::array<cv::Point2f, 4> corners;
    shape.points(corners.data());
    cv::fillConvexPoly(picture_, std::vector<cv::Point>(corners.begin(), corners.end()), tone);
  }

  int side_;
  Random& random_;
  cv::Mat1b picture_;
};

}  // namespace

cv::Mat1b make_scenery(int side, const FaceSet& textures, Random& random) {
  Painter painter(side, random);
  if (!textures.empty() && random.chance(0.25F))
    painter.picture() = random_crop(textures, side, random);
  if (random.chance(0.55F)) painter.dead_leaves();
  if (random.chance(0.2F)) painter.fur();
  for (int layer = whole_number(random, 2, 8); layer > 0; --layer) {
    const float kind = random.uniform();
    if (kind < 0.35F) {
      painter.grid();
    } else if (kind < 0.5F) {
      painter.text();
    } else if (kind < 0.62F) {
      painter.lines();
    } else if (kind < 0.88F) {
      painter.false_face();
    } else if (!textures.empty()) {
      painter.cut_out(textures);
    }
  }
  if (random.chance(0.7F)) painter.view_from_aside();
  painter.shade();
  cv::GaussianBlur(painter.picture(), painter.picture(), {5, 5}, random.uniform(0.5F, 1.1F));
  return painter.picture();
}

}  // namespace freckle::train
