#include "trainer/render/head.h"

#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "freckle/error.h"
#include "trainer/data/text.h"

namespace freckle::train {
namespace {

constexpr int kIdentityCount = 40;  // Later modes move the face by 0.2 mm or less.

void require(bool condition, const std::string& fault) {
  if (!condition) throw Error(fault);
}

// A safetensors file: the header's length, the header in JSON, then the tensors.
class Tensors {
 public:
  explicit Tensors(std::string_view bytes) {
    std::uint64_t length = 0;
    require(bytes.size() >= sizeof length, "it is cut short");
    std::memcpy(&length, bytes.data(), sizeof length);
    bytes.remove_prefix(sizeof length);
    require(length <= bytes.size(), "it has no safetensors header");
    header_ = nlohmann::json::parse(bytes.substr(0, length));
    data_ = bytes.substr(length);
  }

  [[nodiscard]] nlohmann::json metadata(const std::string& key) const {
    return nlohmann::json::parse(header_.at("__metadata__").at(key).get<std::string>());
  }

  // As rows of `width` numbers.
  [[nodiscard]] cv::Mat1f read(const std::string& name, std::size_t width) const {
    const std::map<std::string, int> types = {{"F16", CV_16F}, {"F32", CV_32F}, {"I32", CV_32S}};
    const auto type = types.find(header_.at(name).at("dtype").get<std::string>());
    require(type != types.end(), name + " has an unknown type");
    const auto range = header_.at(name).at("data_offsets").get<std::array<std::size_t, 2>>();
    require(range[0] < range[1] && range[1] <= data_.size(), name + " is cut short");
    const std::size_t size = range[1] - range[0];
    const std::size_t row_size = width * CV_ELEM_SIZE(type->second);
    require(size % row_size == 0, name + " has the wrong shape");
    cv::Mat stored(static_cast<int>(size / row_size), static_cast<int>(width), type->second);
    std::memcpy(stored.data, data_.data() + range[0], size);
    cv::Mat1f numbers;
    stored.convertTo(numbers, CV_32F);
    require(cv::checkRange(numbers, true, nullptr, -1e6, 1e6), name + " holds a wild number");
    return numbers;
  }

 private:
  nlohmann::json header_;
  std::string_view data_;
};

using Ranges = std::map<std::string, std::array<int, 2>>;

Vector3 vertex_of(const float* mesh, int i) {
  return {mesh[3 * i], mesh[3 * i + 1], mesh[3 * i + 2]};
}

// The file's vertices that can ever be seen, numbered afresh. Morphing the rest would cost time.
class Selection {
 public:
  explicit Selection(int count) : numbers_(count, -1) {}

  int keep(float stored) {
    const int vertex = static_cast<int>(stored);
    require(vertex >= 0 && vertex < std::ssize(numbers_), "it names a vertex that it lacks");
    if (numbers_[vertex] < 0) {
      numbers_[vertex] = static_cast<int>(sources_.size());
      sources_.push_back({vertex});
    }
    return numbers_[vertex];
  }

  int keep_mean(std::vector<int> vertices) {
    sources_.push_back(std::move(vertices));
    return static_cast<int>(sources_.size()) - 1;
  }

  [[nodiscard]] Vertices from(const float* mesh) const {
    Vertices kept;
    kept.reserve(sources_.size());
    for (const std::vector<int>& source : sources_) {
      Vector3 sum;
      for (const int vertex : source) sum = sum + vertex_of(mesh, vertex);
      kept.push_back(1.0F / source.size() * sum);
    }
    return kept;
  }

 private:
  std::vector<int> numbers_;
  std::vector<std::vector<int>> sources_;
};

void select_parts(const cv::Mat1f& triangles, const float* rest, const Ranges& ranges,
                  Selection& selection, Head& head) {
  struct Source {
    const char* name;
    Head::Part part;
    float least_z;
  };
  for (const Source source : {Source{"face", Head::kSkin, -99},
                              {"head", Head::kSkin, -99},
                              {"mouth_socket", Head::kMouthSocket, -99},
                              {"eye_sockets", Head::kEyeSockets, 8},
                              {"gums_and_tongue", Head::kGumsAndTongue, 5},
                              {"teeth", Head::kTeeth, 7.5F}}) {
    const std::array<int, 2> range = ranges.at(source.name);
    for (int t = 0; t < triangles.rows; ++t) {
      const float* corners = triangles[t];
      const int last = static_cast<int>(*std::max_element(corners, corners + 3));
      if (last < range[0] || last >= range[1] || vertex_of(rest, last).z < source.least_z) continue;
      head.parts[source.part].push_back(
          {selection.keep(corners[0]), selection.keep(corners[1]), selection.keep(corners[2])});
    }
  }
  require(!head.parts[Head::kSkin].empty(), "it has no skin");
}

// The centre lies between the leftmost and rightmost vertices, clear of the cornea's bulge.
Head::Eyeball select_eyeball(const float* rest, std::array<int, 2> range, Selection& selection) {
  require(range[0] < range[1], "it lacks an eye");
  int least = range[0];
  int most = range[0];
  for (int i = range[0]; i < range[1]; ++i) {
    if (vertex_of(rest, i).x < vertex_of(rest, least).x) least = i;
    if (vertex_of(rest, i).x > vertex_of(rest, most).x) most = i;
  }
  return {selection.keep_mean({least, most}), selection.keep_mean({most})};
}

// ICT-FaceKit's "eyeBlink_L" is ARKit's "eyeBlinkLeft". Where ARKit has one shape for both sides,
// as "browInnerUp", the two halves add up to it.
std::optional<int> blendshape_named(const std::string& name) {
  const std::string stem = name.substr(0, name.find('_'));
  const std::string sided = stem + (name.ends_with("_L") ? "Left" : "Right");
  for (int shape = 0; shape < kBlendshapeCount; ++shape) {
    if (kBlendshapeNames[shape] == stem || kBlendshapeNames[shape] == sided) return shape;
  }
  return std::nullopt;
}

Head parse_head(const Tensors& tensors) {
  const cv::Mat1f rest = tensors.read("vertices", 3);
  const auto ranges = tensors.metadata("parts").get<Ranges>();
  for (const auto& [name, range] : ranges) {
    require(range[0] >= 0 && range[1] <= rest.rows, name + " lies beyond the vertices");
  }
  Head head;
  Selection selection(rest.rows);
  select_parts(tensors.read("triangles", 3), rest[0], ranges, selection, head);
  head.eyeballs = {select_eyeball(rest[0], ranges.at("left_sclera"), selection),
                   select_eyeball(rest[0], ranges.at("right_sclera"), selection)};
  const cv::Mat1f landmarks = tensors.read("landmarks", kLandmarkCount);
  for (int k = 0; k < kLandmarkCount; ++k) head.landmarks[k] = selection.keep(landmarks(0, k));
  head.rest = selection.from(rest[0]);

  const cv::Mat1f identities = tensors.read("identity", rest.total());
  for (int i = 0; i < std::min(identities.rows, kIdentityCount); ++i) {
    head.identities.push_back(selection.from(identities[i]));
  }
  const cv::Mat1f expressions = tensors.read("expressions", rest.total());
  const auto names = tensors.metadata("expressions").get<std::vector<std::string>>();
  require(std::ssize(names) == expressions.rows,
          "its expressions and their names differ in number");
  for (int i = 0; i < expressions.rows; ++i) {
    if (const std::optional<int> shape = blendshape_named(names[i])) {
      head.blendshapes[*shape].resize(head.rest.size());
      add_offsets(head.blendshapes[*shape], 1, selection.from(expressions[i]));
    }
  }
  return head;
}

}  // namespace

Head Head::load(const std::filesystem::path& file) {
  const std::string bytes = read_text(file);
  try {
    return parse_head(Tensors(bytes));
  } catch (const std::exception& error) {
    throw Error(file.string() + " is not a head (" + error.what() +
                "); scripts/make-head writes one");
  }
}

Vertices Head::shaped(const Morph& morph) const {
  Vertices vertices = rest;
  for (std::size_t i = 0; i < morph.identity.size(); ++i) {
    add_offsets(vertices, morph.identity[i], identities[i]);
  }
  for (int shape = 0; shape < kBlendshapeCount; ++shape) {
    add_offsets(vertices, morph.expression[shape], blendshapes[shape]);
  }
  return vertices;
}

void add_offsets(Vertices& vertices, float weight, const Vertices& offsets) {
  if (std::abs(weight) < 0.01F) return;
  for (std::size_t i = 0; i < offsets.size(); ++i) vertices[i] = vertices[i] + weight * offsets[i];
}

}  // namespace freckle::train
