// Writes a scene as grey Y4M, for the benchmarks that run outside C++.
#include <iostream>
#include <string>

#include "bench/scene.h"

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: write_scene WIDTH HEIGHT FACES > scene.y4m\n";
    return 2;
  }
  const freckle::bench::Scene scene{std::stoi(argv[1]), std::stoi(argv[2]), std::stoi(argv[3])};
  freckle::io::Portrait portrait;
  std::cout << "YUV4MPEG2 W" << scene.width << " H" << scene.height << " F30:1 Cmono\n";
  for (int frame = 0; frame < freckle::bench::Scene::kFrames; ++frame) {
    const freckle::ImageView image = scene.render(portrait, frame);
    std::cout << "FRAME\n";
    std::cout.write(reinterpret_cast<const char*>(image.data), image.stride * image.height);
  }
  return std::cout.flush() ? 0 : 1;
}
