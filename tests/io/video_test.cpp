// The ffmpeg command makes the files, and shows how a player would turn them.
#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <future>
#include <thread>

#include "io/os/descriptor.h"
#include "io/sources/open.h"
#include "tests/io/listener.h"
#include "tests/support/errors.h"
#include "tests/support/pixels.h"
#include "tests/support/scratch_folder.h"

namespace freckle::io {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

class Video : public testing::Test, public Listener {
 protected:
  std::string ffmpeg(const std::string& arguments, const std::string& name) {
    const std::string command = "cd '" + folder.path().string() + "' && ffmpeg -v error -y " +
                                arguments + " './" + name + "'";
    EXPECT_EQ(std::system(command.c_str()), 0) << command;
    return folder / name;
  }

  // Four frames a second.
  std::string pattern(int frames, const std::string& name, const std::string& arguments = "") {
    return ffmpeg("-f lavfi -i testsrc=s=64x48:r=4 -pix_fmt yuv420p -frames:v " +
                      std::to_string(frames) + " " + arguments,
                  name);
  }

  static std::string error_reading(const std::string& name) {
    return error_of([&] { times_of(*open_source(name)); });
  }

  ScratchFolder folder;
};

TEST_F(Video, StandsUprightHoweverThePhoneWasHeld) {
  pattern(1, "stored.mp4");
  for (const std::string angle : {"0", "90", "180", "270"}) {
    const auto phone =
        open_source(ffmpeg("-i stored.mp4 -c copy -metadata:s:v rotate=" + angle, "é: 1.mp4"));
    const auto player = open_source(ffmpeg("-i './é: 1.mp4'", "shown.y4m"));
    EXPECT_EQ(mean_difference(phone->read().value().image, player->read().value().image), 0)
        << angle;
    EXPECT_LT(mean_difference(phone->colour(), player->colour()), 8) << angle;
  }
}

TEST_F(Video, KeepsUnevenTimesToTheLastFrame) {
  const auto video = open_source(pattern(5, "uneven.mkv", "-vf setpts=N*N+8 -vsync vfr"));
  EXPECT_FALSE(video->info().is_live);
  EXPECT_THAT(times_of(*video), Pointwise(DoubleNear(1e-3), {0.0, 0.25, 1.0, 2.25, 4.0}));
}

TEST_F(Video, ChangesSizeAndKeepsTimeWhereRecordingsWereJoined) {
  pattern(2, "small.ts", "-c:v libx264");
  pattern(2, "large.ts", "-c:v libx264 -s 128x72");
  const auto video =
      open_source(folder.write("both.ts", folder.read("small.ts") + folder.read("large.ts")));
  for (const auto& [width, time] : {std::pair(64, 0.0), {64, 0.25}, {128, 0.5}, {128, 0.75}}) {
    const Frame frame = video->read().value();
    EXPECT_EQ(frame.image.width, width);
    EXPECT_EQ(video->colour().width, width);
    EXPECT_NEAR(frame.time, time, 1e-3);
  }
}

TEST_F(Video, GivesTheSameLumaFromTenBitsAndFromRgb) {
  const auto grey = open_source(pattern(1, "grey.mkv", "-c:v ffv1 -pix_fmt gray"));
  const ImageView expected = grey->read().value().image;
  for (const std::string format : {"yuv420p10le", "bgr0"}) {
    const auto video = open_source(pattern(1, "other.mkv", "-c:v ffv1 -pix_fmt " + format));
    EXPECT_LT(mean_difference(video->read().value().image, expected), 2) << format;
  }
}

TEST_F(Video, IsAnErrorWhenCutShort) {
  for (const std::string name : {"a.mkv", "a.mp4", "a.avi"}) {
    EXPECT_EQ(times_of(*open_source(pattern(80, name, "-c:v mjpeg -strict -1 -movflags faststart")))
                  .size(),
              80);
    const std::string whole = folder.read(name);
    EXPECT_THAT(error_reading(folder.write(name, whole.substr(0, whole.size() / 2))),
                HasSubstr(name + ": the video is cut short"));
  }
}

TEST_F(Video, IsWholeThoughItsSoundGoesOn) {
  const std::string file =
      ffmpeg("-f lavfi -i testsrc=s=64x48:r=4:d=1 -f lavfi -i sine=d=4", "a.mkv");
  EXPECT_EQ(times_of(*open_source(file)).size(), 4);
}

TEST_F(Video, IsWholeThoughItsHeaderWasNeverFinished) {
  EXPECT_EQ(times_of(*open_source(pattern(8, "piped.avi", "-seekable 0"))).size(), 8);
  EXPECT_EQ(times_of(*open_source(pattern(8, "piped.mkv", "-seekable 0"))).size(), 8);
}

TEST_F(Video, SaysWhyItCannotBeRead) {
  EXPECT_THAT(error_reading(folder / "no.mp4"), HasSubstr("no.mp4: No such file"));
  EXPECT_THAT(error_reading(folder.write("text.mp4", "words")), HasSubstr("text.mp4: not a video"));
  EXPECT_THAT(error_reading(folder.write("a.txt", std::string(999, 'a'))), HasSubstr("but text"));
  EXPECT_THAT(error_reading(ffmpeg("-f lavfi -i sine=d=0.1", "a.wav")), HasSubstr("has no video"));
}

TEST_F(Video, KeepsTheSecretsOfAUrlOutOfMessages) {
  EXPECT_EQ(error_reading("unknown://me:p@ss@camera:554/key?token=1"),
            "unknown://camera:554: Protocol not found; check the address and the network");
}

// A stream on loopback, which sends its bytes and then stays silent until it hangs up.
class Server {
 public:
  Server() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    EXPECT_EQ(::bind(listener_.number(), generic, size), 0);
    ::listen(listener_.number(), 1);
    ::getsockname(listener_.number(), generic, &size);
    url = "tcp://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
  }

  std::unique_ptr<Source> open(const std::string& bytes, const SourceOptions& options) {
    const auto sent = std::async(std::launch::async, [&] { serve(bytes); });
    return open_source(url, options);
  }

  void serve(const std::string& bytes) {
    ASSERT_TRUE(listener_.is_ready_within(std::chrono::seconds(30)));
    client_ = Descriptor(::accept(listener_.number(), nullptr, nullptr));
    EXPECT_EQ(::write(client_.number(), bytes.data(), bytes.size()), bytes.size());
  }

  void hang_up() { client_ = Descriptor(); }

  void break_connection() {
    const linger at_once{1, 0};
    ::setsockopt(client_.number(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    hang_up();
  }

  std::string url;

 private:
  Descriptor listener_{::socket(AF_INET, SOCK_STREAM, 0)};
  Descriptor client_;
};

class Stream : public Video {
 protected:
  Stream() { pattern(48, "live.ts", "-g 4 -bf 0"); }

  std::string bytes() { return folder.read("live.ts"); }
  Server server;
};

TEST_F(Stream, SkipsWhatASlowReaderMissed) {
  const auto stream = server.open(bytes(), options);
  EXPECT_TRUE(stream->info().is_live);
  EXPECT_EQ(stream->read().value().time, 0);
  std::this_thread::sleep_for(std::chrono::milliseconds(700));
  EXPECT_GE(stream->read().value().time, 0.5);
}

TEST_F(Stream, StopsWhileItIsSilent) {
  after_idling(3, [&] { stop = true; });
  EXPECT_GT(times_of(*server.open(bytes(), options)).size(), 10);
}

TEST_F(Stream, ResumesAfterABrokenConnection) {
  const auto stream = server.open(bytes(), options);
  const auto again = std::async(std::launch::async, [&] {
    server.break_connection();
    server.serve(bytes());
    server.hang_up();
  });
  EXPECT_GT(times_of(*stream).size(), 48);
  EXPECT_THAT(notices, testing::ElementsAre(HasSubstr("waiting"), server.url + ": connected"));
}

}  // namespace
}  // namespace freckle::io
