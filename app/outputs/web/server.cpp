#include "app/outputs/web/server.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/keyvalq_struct.h>
#include <event2/listener.h>
#include <event2/thread.h>
#include <fmt/format.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "adapters/owned.h"
#include "app/outputs/web/access.h"
#include "freckle/error.h"

namespace freckle::app {
namespace {

constexpr int kForbidden = 403;
constexpr int kTimeoutSeconds = 20;
constexpr std::size_t kMaxRequestBytes = 32 << 10;
constexpr std::size_t kMaxWaitingViewers = 32;

void reply(evhttp_request* request, int status, std::string_view body,
           const char* type = "text/plain") {
  evkeyvalq* headers = evhttp_request_get_output_headers(request);
  evhttp_add_header(headers, "Content-Type", type);
  // No cache may keep a frame or the token, and no other site may embed either.
  evhttp_add_header(headers, "Cache-Control", "no-store");
  evhttp_add_header(headers, "Referrer-Policy", "no-referrer");
  evhttp_add_header(headers, "X-Content-Type-Options", "nosniff");
  evhttp_add_header(headers, "Cross-Origin-Resource-Policy", "same-origin");
  evhttp_add_header(headers, "Content-Security-Policy",
                    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
                    "connect-src 'self'; img-src data:; frame-ancestors 'none'");
  evbuffer_add(evhttp_request_get_output_buffer(request), body.data(), body.size());
  evhttp_send_reply(request, status, nullptr, nullptr);
}

std::string_view or_empty(const char* text) { return text == nullptr ? "" : text; }

std::string token_of(const evhttp_uri* uri) {
  evkeyvalq query{};
  evhttp_parse_query_str(or_empty(evhttp_uri_get_query(uri)).data(), &query);
  std::string token(or_empty(evhttp_find_header(&query, "token")));
  evhttp_clear_headers(&query);
  return token;
}

// Without the limit, a client that keeps sending while it waits for a frame would fill the memory.
bufferevent* bounded_connection(event_base* base, void* /*unused*/) {
  bufferevent* connection = bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
  bufferevent_setwatermark(connection, EV_READ, 0, 2 * kMaxRequestBytes);
  return connection;
}

event_base* new_shared_base() {
  evthread_use_pthreads();
  return event_base_new();
}

// Returns the address that it got, which tells the port if any free one was asked for.
Address start_listening(event_base* base, evhttp* http, const Address& address) {
  SocketAddress socket = resolve(address);
  evconnlistener* listener = evconnlistener_new_bind(
      base, nullptr, nullptr, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE, -1,
      socket.get(), static_cast<int>(socket.size));
  if (listener == nullptr) {
    const char* cause = std::strerror(errno);
    throw Error(fmt::format("cannot serve on {}: {}; choose another with --serve HOST:PORT",
                            address.text(), cause));
  }
  evhttp_bind_listener(http, listener);
  getsockname(evconnlistener_get_fd(listener), socket.get(), &socket.size);
  return socket.numeric();
}

}  // namespace

class WebServer::State {
 public:
  State(const Address& address, std::string_view page)
      : page_(page), access_(address.host, start_listening(base_.get(), http_.get(), address)) {
    evhttp_set_allowed_methods(http_.get(), EVHTTP_REQ_GET);
    evhttp_set_max_headers_size(http_.get(), kMaxRequestBytes);
    evhttp_set_max_body_size(http_.get(), 0);
    evhttp_set_timeout(http_.get(), kTimeoutSeconds);
    evhttp_set_bevcb(http_.get(), bounded_connection, nullptr);
    evhttp_set_gencb(
        http_.get(),
        [](evhttp_request* request, void* self) { static_cast<State*>(self)->answer(request); },
        this);
    thread_ = std::thread([this] { event_base_dispatch(base_.get()); });
  }

  ~State() {
    event_base_loopexit(base_.get(), nullptr);
    thread_.join();
    while (!waiting_.empty()) turn_away_oldest();
  }

  [[nodiscard]] const Access& access() const { return access_; }
  [[nodiscard]] bool is_frame_wanted() const { return is_frame_wanted_; }

  void publish(std::function<std::string()> encode) {
    is_frame_wanted_ = false;
    {
      const std::lock_guard lock(mutex_);
      encode_ = std::move(encode);
    }
    event_active(frame_ready_.get(), 0, 0);
  }

 private:
  void answer(evhttp_request* request) {
    const evhttp_uri* uri = evhttp_request_get_evhttp_uri(request);
    const char* host = evhttp_find_header(evhttp_request_get_input_headers(request), "Host");
    const std::string_view path = or_empty(evhttp_uri_get_path(uri));
    if (!access_.allows_host(or_empty(host)) || !access_.allows_token(token_of(uri))) {
      reply(request, kForbidden, "Open the whole address that freckle printed.\n");
    } else if (path == "/") {
      reply(request, HTTP_OK, page_, "text/html; charset=utf-8");
    } else if (path == "/frame") {
      if (waiting_.size() == kMaxWaitingViewers) turn_away_oldest();
      waiting_.push_back(request);
      is_frame_wanted_ = true;
    } else {
      reply(request, HTTP_NOTFOUND, "There is no such page.\n");
    }
  }

  // A request outlives its connection until it is answered, so every one must get a reply.
  void turn_away_oldest() {
    reply(waiting_.front(), HTTP_SERVUNAVAIL, "No frame has come.\n");
    waiting_.pop_front();
  }

  void send_frame() {
    std::unique_lock lock(mutex_);
    const auto encode = std::exchange(encode_, nullptr);
    lock.unlock();
    if (!encode) return;
    const std::string frame = encode();
    for (evhttp_request* request : std::exchange(waiting_, {})) {
      reply(request, HTTP_OK, frame, "application/octet-stream");
    }
  }

  std::string_view page_;
  Owned<event_base, event_base_free> base_{new_shared_base()};
  Owned<evhttp, evhttp_free> http_{evhttp_new(base_.get())};
  Owned<event, event_free> frame_ready_{event_new(
      base_.get(), -1, 0,
      [](evutil_socket_t, short, void* self) { static_cast<State*>(self)->send_frame(); }, this)};
  Access access_;
  std::deque<evhttp_request*> waiting_;  // The server's thread alone touches it.
  std::atomic<bool> is_frame_wanted_ = false;
  std::mutex mutex_;  // Guards encode_.
  std::function<std::string()> encode_;
  std::thread thread_;
};

WebServer::WebServer(const Address& address, std::string_view page)
    : state_(std::make_unique<State>(address, page)) {}

WebServer::~WebServer() = default;

std::string WebServer::url() const { return state_->access().url(); }

bool WebServer::is_frame_wanted() const { return state_->is_frame_wanted(); }

void WebServer::publish(std::function<std::string()> encode) { state_->publish(std::move(encode)); }

}  // namespace freckle::app
