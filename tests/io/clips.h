// Makes videos and images with the ffmpeg command, and looks at them with ffprobe.
#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <string>

#include "io/sources/open.h"
#include "tests/io/listener.h"
#include "tests/support/errors.h"
#include "tests/support/scratch_folder.h"

namespace freckle::io {

class WithClips : public testing::Test, public Listener {
 protected:
  void run(const std::string& command) {
    EXPECT_EQ(std::system(("cd '" + folder.path().string() + "' && " + command).c_str()), 0)
        << command;
  }

  std::string ffmpeg(const std::string& arguments, const std::string& name) {
    run("ffmpeg -v error -nostdin -y " + arguments + " './" + name + "'");
    return folder / name;
  }

  // Four frames a second.
  std::string pattern(int frames, const std::string& name, const std::string& arguments = "") {
    return ffmpeg("-f lavfi -i testsrc=s=64x48:r=4 -pix_fmt yuv420p -frames:v " +
                      std::to_string(frames) + " " + arguments,
                  name);
  }

  std::string probe(const std::string& name, const std::string& entries) {
    run("ffprobe -v error -of csv=p=0 -show_entries " + entries + " './" + name + "' >probed");
    return folder.read("probed");
  }

  static std::string error_reading(const std::string& name) {
    return error_of([&] { times_of(*open_source(name)); });
  }

  ScratchFolder folder;
};

}  // namespace freckle::io
