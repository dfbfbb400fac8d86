// Streams, from servers on loopback.
#include <future>
#include <thread>

#include "tests/io/clips.h"
#include "tests/io/server.h"

namespace freckle::io {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Stream : public WithClips {
 protected:
  std::string transport_stream() {
    pattern(48, "live.ts", "-g 4 -bf 0");
    return folder.read("live.ts");
  }

  // The server sends `bytes`, and then stays silent.
  std::unique_ptr<Source> open(const std::string& scheme, const std::string& bytes) {
    [[maybe_unused]] const auto sent = std::async(std::launch::async, [&] {
      server.answer();
      server.send(bytes);
    });
    return open_source(scheme + "://" + server.address, options);
  }

  // As a camera that numbers its pictures by their brightness.
  std::string mjpeg_part(int grey) {
    const std::string shade = std::to_string(grey);
    ffmpeg("-f lavfi -i nullsrc=s=16x16 -vf format=gray,geq=" + shade + " -frames:v 1", "part.jpg");
    const std::string jpeg = folder.read("part.jpg");
    return "--b\r\nContent-Type: image/jpeg\r\nContent-Length: " + std::to_string(jpeg.size()) +
           "\r\n\r\n" + jpeg + "\r\n";
  }

  // A camera behind a firewall: it agrees to UDP, but only what it sends over TCP arrives.
  void serve_rtsp(const std::string& video) {
    server.answer();
    bool is_over_tcp = false;
    for (std::string request; !(request = server.request()).empty();) {
      const auto header = [&](const std::string& name) {
        const std::size_t start = request.find(name);
        return request.substr(start, request.find('\n', start) + 1 - start);
      };
      std::string reply = "RTSP/1.0 200 OK\r\nSession: 1\r\n" + header("CSeq:");
      std::string body;
      if (request.starts_with("DESCRIBE")) body = "v=0\r\nm=video 0 RTP/AVP 33\r\n";
      if (request.starts_with("SETUP")) {
        is_over_tcp = request.find("RTP/AVP/TCP") != std::string::npos;
        reply += header("Transport:");
      }
      reply.append("Content-Length: ").append(std::to_string(body.size())).append("\r\n\r\n");
      server.send(reply + body);
      if (request.starts_with("PLAY") && is_over_tcp) send_rtp(video);
    }
  }

  void send_rtp(const std::string& video) {
    constexpr std::size_t kPayload = 188;
    for (std::size_t n = 0; n * kPayload < video.size(); ++n) {
      std::string packet{'$', 0, 0, static_cast<char>(12 + kPayload), '\x80', 33};
      packet += {static_cast<char>(n >> 8), static_cast<char>(n)};
      server.send(packet.append(8, '\0').append(video, n * kPayload, kPayload));
    }
  }

  Server server;
};

const std::string kMjpegReply =
    "HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=b\r\n\r\n";

TEST_F(Stream, SkipsWhatASlowReaderMissed) {
  const auto stream = open("tcp", transport_stream());
  EXPECT_TRUE(stream->info().is_live);
  EXPECT_EQ(stream->read().value().time, 0);
  std::this_thread::sleep_for(700ms);
  EXPECT_GE(stream->read().value().time, 0.5);
}

TEST_F(Stream, StopsWhileItIsSilent) {
  after_idling(3, [&] { stop = true; });
  EXPECT_GT(times_of(*open("tcp", transport_stream())).size(), 10);
}

TEST_F(Stream, ResumesAfterABrokenConnection) {
  const std::string bytes = transport_stream();
  const auto stream = open("tcp", bytes);
  [[maybe_unused]] const auto again = std::async(std::launch::async, [&] {
    server.break_connection();
    server.answer();
    server.send(bytes);
    server.hang_up();
  });
  EXPECT_GT(times_of(*stream).size(), 48);
  EXPECT_THAT(notices, testing::ElementsAre(HasSubstr("waiting"), HasSubstr(": connected")));
}

TEST_F(Stream, OfMjpegIsTimedByTheClockAndSkipsToTheNewestPicture) {
  const std::string old = mjpeg_part(50);
  const std::string fresh = mjpeg_part(200);
  std::string backlog = kMjpegReply;
  for (int i = 0; i < 12; ++i) backlog += old;
  std::string when_idle;
  options.on_idle = [&] { server.send(when_idle); };
  const auto stream = open("http", backlog);
  when_idle = fresh;
  ASSERT_TRUE(stream->read());
  const Frame frame = read_slowly_until(*stream, [](int grey) { return grey > 190; });
  EXPECT_GE(frame.time, 0.6);  // At FFmpeg's 25 frames a second, 14 frames take less.
}

TEST_F(Stream, OfAWholeFileIsNotLiveThoughItStatesNoLength) {
  pattern(8, "raw.h264");
  const std::string file = folder.read("raw.h264");
  const std::string reply = "HTTP/1.0 200 OK\r\nContent-Length: " + std::to_string(file.size());
  const auto stream = open("http", reply + "\r\n\r\n" + file);
  EXPECT_FALSE(stream->info().is_live);
  EXPECT_EQ(times_of(*stream).size(), 8);
}

TEST_F(Stream, OfRtspArrivesWhereUdpDoesNot) {
  const std::string video = transport_stream();
  [[maybe_unused]] const auto served = std::async(std::launch::async, [&] { serve_rtsp(video); });
  EXPECT_EQ(open_source("rtsp://" + server.address + "/camera")->read().value().image.width, 64);
}

// A TLS server, with a certificate that nobody vouches for. It serves the folder's files.
class UntrustedStream : public Stream {
 protected:
  void SetUp() override {
    transport_stream();
    run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 "
        "-keyout key -out certificate 2>log");
    run("{ openssl s_server -accept 127.0.0.1:0 -key key -cert certificate -WWW >log 2>&1 & "
        "echo $! >pid; }");
    for (int i = 0; i < 3000 && folder.read("log").find("ACCEPT") == std::string::npos; ++i) {
      std::this_thread::sleep_for(10ms);
    }
    const std::string log = folder.read("log");
    const std::size_t start = log.find("127.0.0.1:");
    ASSERT_NE(start, std::string::npos) << log;
    address = log.substr(start, log.find('\n', start) - start);
  }
  void TearDown() override { run("kill $(cat pid)"); }

  std::string address;
};

TEST_F(UntrustedStream, IsRefusedOverHttpsAndRtsps) {
  ffmpeg("-tls_verify 0 -probesize 8192 -i https://" + address + "/live.ts -frames:v 1",
         "it_does_serve.png");
  for (const std::string scheme : {"https://", "rtsps://"}) {
    EXPECT_THAT(error_reading(scheme + address + "/live.ts"), HasSubstr("certificate")) << scheme;
  }
}

TEST_F(UntrustedStream, IsRefusedAsAPartOfAPlaylist) {
  const std::string list = "#EXTM3U\n#EXT-X-TARGETDURATION:12\n#EXTINF:12,\nhttps://" + address +
                           "/live.ts\n#EXT-X-ENDLIST\n";
  [[maybe_unused]] const auto served = std::async(std::launch::async, [&] {
    server.answer();
    EXPECT_THAT(server.request(), HasSubstr("list.m3u8"));
    server.send("HTTP/1.0 200 OK\r\n\r\n" + list);
    server.hang_up();
  });
  EXPECT_THROW(open_source("http://" + server.address + "/list.m3u8"), Error);
  EXPECT_THAT(folder.read("log"), testing::Not(HasSubstr("live.ts")));
}

}  // namespace
}  // namespace freckle::io
