#include "app/outputs/osc.h"

#include <fmt/format.h>
#include <lo/lo.h>

#include <deque>
#include <type_traits>
#include <vector>

#include "adapters/owned.h"
#include "app/outputs/network.h"

namespace freckle::app {
namespace {

constexpr int kDefaultPort = 9000;

class Bundle {
 public:
  // The bundle owns the message, whose arguments may follow.
  lo_message add(std::string path) {
    lo_message message = lo_message_new();
    lo_bundle_add_message(bundle_.get(), paths_.emplace_back(std::move(path)).c_str(), message);
    return message;
  }

  void add(std::string path, std::span<const float> values) {
    lo_message message = add(std::move(path));
    for (const float value : values) lo_message_add_float(message, value);
  }

  [[nodiscard]] std::vector<std::byte> bytes() const {
    std::vector<std::byte> bytes(lo_bundle_length(bundle_.get()));
    lo_bundle_serialise(bundle_.get(), bytes.data(), nullptr);
    return bytes;
  }

 private:
  static constexpr lo_timetag kImmediately{0, 1};

  std::deque<std::string> paths_;  // Some versions of liblo keep only the pointer.
  Owned<std::remove_pointer_t<lo_bundle>, lo_bundle_free_recursive> bundle_{
      lo_bundle_new(kImmediately)};
};

// Addresses hold a face's place in the list, not its id, so that a patch can name them in advance.
void add_face(Bundle& bundle, std::size_t place, const Face& face) {
  const auto path = [&](const char* leaf) {
    return fmt::format("/freckle/face/{}/{}", place, leaf);
  };
  lo_message_add_int32(bundle.add(path("id")), face.id);
  if (face.score) lo_message_add_float(bundle.add(path("score")), *face.score);
  lo_message keypoints = bundle.add(path("keypoints"));
  for (const Point point : face.keypoints) {
    lo_message_add_float(keypoints, point.x);
    lo_message_add_float(keypoints, point.y);
  }
  if (face.expected_error) bundle.add(path("expected_error"), *face.expected_error);
  if (face.pose) bundle.add(path("pose"), values_of(*face.pose));
}

class Osc : public Output {
 public:
  explicit Osc(const Address& address) : sender_(address) {}

  void write(const Result& result) override {
    Bundle bundle;
    lo_message frame = bundle.add("/freckle/frame");
    lo_message_add_int32(frame, static_cast<std::int32_t>(result.frame));
    lo_message_add_float(frame, static_cast<float>(result.time));
    lo_message_add_int32(frame, result.width);
    lo_message_add_int32(frame, result.height);
    lo_message_add_int32(frame, static_cast<std::int32_t>(result.faces.size()));
    for (std::size_t i = 0; i < result.faces.size(); ++i) add_face(bundle, i, result.faces[i]);
    sender_.send(bundle.bytes());
  }

 private:
  UdpSender sender_;
};

}  // namespace

std::unique_ptr<Output> open_osc(std::string_view address) {
  return std::make_unique<Osc>(parse_address(address, kDefaultPort));
}

}  // namespace freckle::app
