#include "trainer/corpus/renders.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <iterator>
#include <memory>
#include <type_traits>

#include "freckle/error.h"
#include "io/os/atomic_file.h"
#include "model_file.h"
#include "trainer/corpus/digest.h"

namespace freckle::train {
namespace {

constexpr int kBatchSize = 4000;  // Its pictures stay under the size limit of their container.
constexpr std::size_t kMaxBatchBytes = 4 * kMaxModelBytes;

struct Record {
  int width;
  int height;
  int landmark_count;
  int has_axes;
  Shape keypoints;
  Landmarks landmarks;
  Pupils pupils;
  Axes axes;
  Values values;
};
static_assert(std::is_trivially_copyable_v<Record>);

void save_batch(const std::filesystem::path& file, const FaceSet& faces) {
  std::vector<Record> records;
  std::vector<std::uint8_t> pixels;
  for (const LabelledFace& face : faces) {
    records.push_back({face.image->width,
                       face.image->height,
                       static_cast<int>(face.landmarks.size()),
                       face.axes ? 1 : 0,
                       face.keypoints,
                       {},
                       face.pupils,
                       face.axes.value_or(Axes{}),
                       face.values});
    std::ranges::copy(face.landmarks, records.back().landmarks.begin());
    pixels.insert(pixels.end(), face.image->pixels.begin(), face.image->pixels.end());
  }
  ModelFile contents;
  const auto put = [&](const char* name, std::span<const std::byte> bytes) {
    contents.tensors[name] = {"I8", {std::ssize(bytes)}, bytes};
  };
  put("records", std::as_bytes(std::span(records)));
  put("pixels", std::as_bytes(std::span(pixels)));
  io::write_atomically(file, write_model_file(contents, kMaxBatchBytes));
}

FaceSet load_batch(const std::filesystem::path& file) try {
  const std::vector<std::byte> bytes = read_model_bytes(file, kMaxBatchBytes);
  ModelFile contents = parse_model_file(bytes, kMaxBatchBytes);
  const auto take = [&](const char* name, std::span<std::byte> into) {
    std::span<const std::byte>& rest = contents.tensors[name].bytes;
    if (rest.size() < into.size()) throw Error("they are cut short");
    std::memcpy(into.data(), rest.data(), into.size());
    rest = rest.subspan(into.size());
  };
  FaceSet faces;
  while (!contents.tensors["records"].bytes.empty()) {
    Record record{};
    take("records", std::as_writable_bytes(std::span(&record, 1)));
    GreyImage image{record.width, record.height,
                    std::vector<std::uint8_t>(1UL * record.width * record.height)};
    take("pixels", std::as_writable_bytes(std::span(image.pixels)));
    faces.push_back(
        {.image = std::make_shared<GreyImage>(std::move(image)),
         .keypoints = record.keypoints,
         .landmarks = {record.landmarks.begin(), record.landmarks.begin() + record.landmark_count},
         .pupils = record.pupils,
         .axes = record.has_axes != 0 ? std::optional(record.axes) : std::nullopt,
         .values = record.values});
  }
  return faces;
} catch (const Error& error) {
  throw Error(file.string() +
              ": these renders cannot be used; delete the file to make them again [" +
              error.what() + "]");
}

// With both eyes and the mouth out of sight, it would teach a score to see a face in any cover.
bool is_hidden(const LabelledFace& face) {
  return std::ranges::all_of(std::array{kEyeBlinkLeft, kEyeBlinkRight, kJawOpen},
                             [&](Blendshape shape) { return std::isnan(face.values[shape]); });
}

std::string digest_of(const RenderSources& sources, const std::filesystem::path& head_file) {
  Digest digest;
  digest.add(describe_renderer());
  if (sources.head != nullptr) digest.add(fingerprint(read_model_bytes(head_file)));
  for (const FaceSet* set : {&sources.skins, &sources.backgrounds, &sources.hands}) {
    digest.add_value(set->size());
    for (const LabelledFace& face : *set) digest.add(face);
  }
  for (const float weight : sources.skin_weights) digest.add_value(weight);
  for (const bool is_exact : sources.exact_brows) digest.add_value(is_exact);
  return digest.text();
}

}  // namespace

FaceSet render_set(const RenderSources& sources, int count, std::uint64_t seed,
                   const std::filesystem::path& head_file, const std::filesystem::path& cache,
                   std::FILE* progress) {
  const std::string digest = digest_of(sources, head_file);
  FaceSet faces;
  for (int first = 0; first < count; first += kBatchSize) {
    const int size = std::min(kBatchSize, count - first);
    const std::uint64_t own_seed = stable_hash(std::to_string(first), seed);
    const auto file = cache / fmt::format("{}-{:016x}-{}.renders", digest, own_seed, size);
    FaceSet batch;
    if (!cache.empty() && std::filesystem::exists(file)) {
      batch = load_batch(file);
    } else {
      if (progress != nullptr)
        fmt::print(progress, "Rendering {} to {} of {}\n", first + 1, first + size, count);
      batch = sources.head != nullptr ? render_faces(sources, size, own_seed)
                                      : render_non_faces(size, own_seed, sources.backgrounds);
      if (!cache.empty()) save_batch(file, batch);
    }
    for (LabelledFace& face : batch) {
      if (sources.head != nullptr && is_hidden(face)) continue;
      face.name = face.photograph = fmt::format("render {}", faces.size() + 1);
      faces.push_back(std::move(face));
    }
  }
  return faces;
}

}  // namespace freckle::train
