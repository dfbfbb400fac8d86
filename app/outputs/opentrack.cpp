#include "app/outputs/opentrack.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/outputs/network.h"
#include "freckle/head_pose.h"

namespace freckle::app {
namespace {

constexpr int kDefaultPort = 4242;

// As OpenTrack's own webcam tracker has it: y points up, yaw is positive towards the subject's
// right, and a head turns by roll first and yaw last, the reverse of HeadPose.
std::array<double, 6> packet_for(const HeadPose& pose) {
  constexpr double kDegrees = 180 / std::numbers::pi;
  const Axes head = axes_of(pose);
  const double yaw = std::atan2(head.back.x, head.back.z);
  const double pitch = std::atan2(head.back.y, std::hypot(head.back.x, head.back.z));
  const double roll = std::atan2(head.right.y, head.down.y);
  return {pose.x, -pose.y, pose.z, kDegrees * yaw, kDegrees * pitch, kDegrees * roll};
}

class OpenTrack : public Output {
 public:
  explicit OpenTrack(const Address& address) : sender_(address) {}

  // Without a face it sends nothing, and OpenTrack holds the last pose.
  void write(const Result& result) override {
    // It stays with the player, whoever walks by, and otherwise takes the nearest head.
    auto player = std::ranges::find(result.faces, player_id_, &Face::id);
    if (player == result.faces.end()) {
      player = std::ranges::min_element(
          result.faces, {}, [](const Face& face) { return face.pose ? face.pose->z : INFINITY; });
    }
    if (player == result.faces.end() || !player->pose) return;
    player_id_ = player->id;
    const auto packet = packet_for(*player->pose);
    sender_.send(std::as_bytes(std::span(packet)));
  }

 private:
  UdpSender sender_;
  int player_id_ = 0;
};

}  // namespace

std::unique_ptr<Output> open_opentrack(std::string_view address) {
  return std::make_unique<OpenTrack>(parse_address(address, kDefaultPort));
}

}  // namespace freckle::app
