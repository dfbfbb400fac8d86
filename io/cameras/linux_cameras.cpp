// Which cameras a Linux machine has, and which of them a name means.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "io/cameras/pi_camera.h"
#include "io/cameras/v4l2_camera.h"
#include "io/sources/kinds.h"

namespace freckle::io {
namespace {

// The kernel tells anyone this much about a node that they may not open.
std::string sysfs_attribute(const std::filesystem::path& node, const char* name) {
  std::string value;
  std::getline(std::ifstream("/sys/class/video4linux" / node.filename() / name), value);
  return value;
}

std::optional<CameraInfo> describe_node(const std::string& path) {
  try {
    const V4l2Node node(path);
    if (node.kind() == NodeKind::kRawReceiver)
      return CameraInfo{path, node.model(), {}, kNeedsLibcamera};
    if (node.kind() != NodeKind::kCamera) return std::nullopt;
    CameraInfo camera{path, node.model(), node.modes()};
    if (camera.modes.empty()) camera.problem = kNoUsableFormat;
    return camera;
  } catch (const Error& error) {
    // A device's first node is its camera, and the rest are metadata.
    if (sysfs_attribute(path, "index") != "0") return std::nullopt;
    return CameraInfo{path, sysfs_attribute(path, "name"), {}, error.what()};
  }
}

std::vector<V4l2Node> open_camera_nodes() {
  std::vector<V4l2Node> nodes;
  for (const std::string& path : v4l2_paths()) {
    try {
      V4l2Node node(path);
      if (node.kind() == NodeKind::kCamera) nodes.push_back(std::move(node));
    } catch (const Error&) {
      continue;  // It cannot be the camera that is wanted until it opens.
    }
  }
  return nodes;
}

// A camera can come back under another number or on another port, and another camera can take its
// number. So after the first time it is known by what it is.
class V4l2Connect {
 public:
  V4l2Connect(std::string path, SourceOptions options)
      : path_(std::move(path)), options_(std::move(options)) {}

  std::unique_ptr<Source> operator()() {
    if (!signature_.empty()) return open_v4l2_camera(find_again(), options_);

    V4l2Node node(path_);
    if (node.kind() == NodeKind::kPiReceiver) return open_pi_camera(0, options_);
    if (node.kind() == NodeKind::kRawReceiver) throw Error(kNeedsLibcamera);
    if (node.kind() == NodeKind::kOther) {
      throw Error("it carries no pictures that freckle can read; see `freckle cameras`");
    }
    remember(node);
    return open_v4l2_camera(std::move(node), options_);
  }

 private:
  // The modes tell apart the colour and infrared halves of one device.
  static std::string signature_of(const V4l2Node& node) {
    std::string signature = node.model();
    for (const CameraMode& mode : node.modes()) signature += " " + mode.format;
    return signature;
  }

  void remember(const V4l2Node& node) {
    signature_ = signature_of(node);
    for (const V4l2Node& other : open_camera_nodes()) other_ports_.insert(other.port());
    other_ports_.erase(node.port());
  }

  [[nodiscard]] V4l2Node find_again() const {
    std::vector<V4l2Node> nodes = open_camera_nodes();
    std::erase_if(nodes, [&](const V4l2Node& node) {
      return other_ports_.contains(node.port()) || signature_of(node) != signature_;
    });
    if (nodes.empty()) throw_camera_error(ENODEV);
    const auto same_path = std::ranges::find(nodes, path_, &V4l2Node::path);
    return std::move(same_path != nodes.end() ? *same_path : nodes.front());
  }

  std::string path_;
  SourceOptions options_;
  std::string signature_;
  std::set<std::string> other_ports_;  // Where other cameras were, which may be of the same make.
};

}  // namespace

std::vector<CameraInfo> list_cameras() {
  std::vector<CameraInfo> cameras = list_pi_cameras();
  for (const std::string& path : v4l2_paths()) {
    const std::optional<CameraInfo> camera = describe_node(path);
    if (!camera) continue;
    // A raw receiver has dozens of nodes.
    const bool is_repeated = camera->problem == kNeedsLibcamera &&
                             std::ranges::count(cameras, camera->problem, &CameraInfo::problem) > 0;
    if (!is_repeated) cameras.push_back(*camera);
  }
  return cameras;
}

Connect connect_to_camera(const std::string& name, const SourceOptions& options) {
  if (name == "pi" || name.starts_with("pi:")) {
    const int number = name == "pi" ? 0 : std::stoi(name.substr(3));
    return [=] { return open_pi_camera(number, options); };
  }
  const bool is_number = name.find_first_not_of("0123456789") == std::string::npos;
  return V4l2Connect(is_number ? "/dev/video" + name : name, options);
}

}  // namespace freckle::io
