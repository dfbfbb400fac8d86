// A program of its own, because it counts every allocation. It is built twice, for two lengths.
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <cstdlib>
#include <new>

#include "tests/tracking/studio.h"

namespace {

std::size_t allocations = 0;

void* allocate(std::size_t size, std::size_t alignment) {
  ++allocations;
  void* memory = std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the library's are reserved.
void* operator new(std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace freckle {
namespace {

long peak_kilobytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

// One face crosses the frame, a second comes and goes, and then there is nobody.
std::vector<io::ImageBuffer> comings_and_goings(Studio& studio) {
  std::vector<io::ImageBuffer> frames;
  for (int frame = 0; frame < 100; ++frame) {
    std::vector<Placement> squares;
    if (frame < 90) squares.push_back(Placement::square({4.0F * frame, 60}, 20 + 0.2F * frame));
    if (frame % 40 < 25) squares.push_back(Placement::square({160, 180}, 35, 0.005F * frame));
    frames.push_back(studio.shoot(frame < 90 ? squares : std::vector<Placement>()));
  }
  return frames;
}

TEST(SUITE, AllocatesNothingAfterItsFirstFrameWhileFacesComeAndGo) {
  Studio studio;
  const std::vector<io::ImageBuffer> frames = comings_and_goings(studio);
  studio.tracker.track(frames.back().view(), 0);

  const long peak_before = peak_kilobytes();
  const std::size_t allocations_before = allocations;
  int last_id = 0;
  for (int frame = 0; frame < FRAME_COUNT; ++frame) {
    // A pause between rounds makes every face a stranger.
    const int round = frame / static_cast<int>(frames.size());
    const ImageView image = frames[frame % frames.size()].view();
    for (const Face& face : studio.tracker.track(image, frame / 30.0 + 10 * round)) {
      last_id = std::max(last_id, face.id);
    }
  }
  EXPECT_EQ(allocations - allocations_before, 0);
  EXPECT_LT(peak_kilobytes() - peak_before, 2048);
  EXPECT_GE(last_id, 2 * FRAME_COUNT / 100);
  EXPECT_GT(allocations_before, 0) << "the counter must be in use";
}

}  // namespace
}  // namespace freckle
