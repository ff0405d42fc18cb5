// cpp-httplib parses and frames; this file owns the connections. No codec is compiled in, no route is a
// pattern that could recurse, and a body is read only by its declared length.
#include "server/http/transport.hpp"

#define CPPHTTPLIB_LISTEN_BACKLOG 4096
#include <fmt/core.h>
#include <httplib.h>
#include <sys/eventfd.h>

#include <charconv>

#include "schema/text.hpp"
#include "server/http/connection.hpp"

namespace gpucensus::http {
namespace {

// Of all the request bodies, and all the large responses, that are in memory at one time.
constexpr std::int64_t kMaxBytesInFlight = std::int64_t{48} << 20;
constexpr std::size_t kLargeResponse = 65536;
constexpr std::size_t kMaxFormFields = 16;

// The request that this thread is serving. It is also httplib's view of the connection.
class Call final : public httplib::Stream {
 public:
  Call(Connection& on, std::atomic<std::int64_t>& in_flight) : connection(on), in_flight_(in_flight) {}
  ~Call() override { in_flight_ -= held_; }

  bool hold(std::size_t bytes) {
    held_ += static_cast<std::int64_t>(bytes);
    return (in_flight_ += static_cast<std::int64_t>(bytes)) <= kMaxBytesInFlight;
  }

  bool is_readable() const override { return connection.buffered(); }
  bool wait_readable() const override { return true; }
  bool wait_writable() const override { return true; }
  ssize_t read(char* into, std::size_t size) override { return connection.read({into, size}); }
  ssize_t write(const char* bytes, std::size_t size) override {
    exchange.bytes += size;
    return connection.write({bytes, size});
  }
  void get_remote_ip_and_port(std::string&, int&) const override {}
  void get_local_ip_and_port(std::string&, int&) const override {}
  socket_t socket() const override { return connection.socket(); }
  time_t duration() const override { return 0; }

  Connection& connection;
  Exchange exchange;
  std::string method, path;
  bool in_step = false;  // the next byte on the connection begins a new request

 private:
  std::atomic<std::int64_t>& in_flight_;
  std::int64_t held_ = 0;
};

thread_local Call* call = nullptr;

// A thread for each connection, so that none waits behind an idle one.
class Threads final : public httplib::TaskQueue {
 public:
  explicit Threads(std::atomic<int>& count) : count_(count) {}

  bool enqueue(std::function<void()> task) override {
    const std::lock_guard lock(mutex_);
    if (count_ >= kMaxConnections) return false;
    try {
      std::thread([this, run = std::move(task)] {
        run();
        const std::lock_guard leaving(mutex_);
        if (--count_ == 0) idle_.notify_all();
      }).detach();
    } catch (const std::system_error&) {
      return false;
    }
    ++count_;
    return true;
  }

  void shutdown() override {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [&] { return count_ == 0; });
  }

 private:
  std::atomic<int>& count_;
  std::mutex mutex_;
  std::condition_variable idle_;
};

Problem overloaded() {
  return Problem::retry_after(2, 503, "the registry has too much data in flight: try again shortly");
}

std::size_t declared_length(const httplib::Request& request) {
  if (request.has_header("Transfer-Encoding"))
    throw Problem(411, "send the body with a Content-Length, not in chunks");
  if (request.has_header("Content-Encoding"))
    throw Problem(415, "send the body uncompressed, without Content-Encoding");
  if (request.get_header_value_count("Content-Length") > 1)
    throw Problem(400, "Content-Length is given twice");
  const std::string text = request.get_header_value("Content-Length", "0");
  std::size_t length = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), length);
  if (error != std::errc() || end != text.data() + text.size())
    throw Problem(400, "Content-Length is not a size");
  return length;
}

Body read_body(const httplib::Request& request, const httplib::ContentReader& reader, std::size_t limit) {
  const std::size_t length = declared_length(request);
  if (length > limit) throw Problem(413, fmt::format("the body is larger than the limit of {} bytes", limit));
  if (length == 0) return {};
  std::vector<Fields::Field> parts(1);
  bool room = true;
  const auto receive = [&](const char* bytes, std::size_t size) {
    parts.back().second.append(bytes, size);
    return room = call->hold(size);
  };
  const auto begin_part = [&](const httplib::FormData& part) {
    parts.emplace_back(part.name, "");
    return parts.size() <= kMaxFormFields;
  };
  call->connection.allow(length);
  const bool read = request.is_multipart_form_data() ? reader(begin_part, receive) : reader(receive);
  call->in_step = call->connection.allowance() == 0;
  call->connection.allow(0);
  if (!room) throw overloaded();
  if (!read || !call->in_step)
    throw Problem(400, "the body is cut off, too slow in coming, or a malformed form");
  Body body{std::move(parts[0].second)};
  for (auto& [name, value] : std::span(parts).subspan(1)) body.form.add(name, std::move(value));
  return body;
}

void send(Response from, httplib::Response& to) {
  to.status = from.status;
  for (const auto& [name, value] : from.headers) to.set_header(name, value);
  if (from.stream) {
    to.set_chunked_content_provider(std::string(from.type),
                                    [next = std::move(from.stream)](std::size_t, httplib::DataSink& sink) {
                                      std::string part;
                                      const bool more = next(part);
                                      if (!part.empty() && !sink.write(part.data(), part.size()))
                                        return false;
                                      if (!more) sink.done();
                                      return true;
                                    });
  } else if (!from.type.empty()) {
    to.set_content(std::move(from.body), std::string(from.type));
  }
}

}  // namespace

std::string_view title_of(int status) { return httplib::status_message(status); }

std::string query_string(const Fields& fields) {
  std::string text;
  for (const auto& [name, value] : fields) {
    if (value.empty()) continue;
    text += fmt::format("{}{}={}", text.empty() ? '?' : '&', httplib::encode_uri_component(name),
                        httplib::encode_uri_component(value));
  }
  return text;
}

class Transport::Server final : public httplib::Server {
 public:
  Server(std::chrono::seconds patience, http::Handlers handlers)
      : patience_(patience), handlers_(std::move(handlers)) {
    new_task_queue = [this] { return new Threads(connections); };
    set_tcp_nodelay(true);
    set_keep_alive_timeout(patience.count());
    set_keep_alive_max_count(kMostRequests);
    // The library's default also sets SO_REUSEPORT, with which a second server binds the same port silently.
    set_socket_options([](socket_t socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      const bool plain = !request.has_header("Transfer-Encoding") && request.has_header("Content-Length");
      if (request.method == "POST" && plain && std::ranges::count(handlers_.post_paths, request.path) != 0)
        return HandlerResponse::Unhandled;
      answer(request, response, nullptr);
      return HandlerResponse::Handled;
    });
    for (const std::string& path : handlers_.post_paths) {
      Post(path, [this](const httplib::Request& request, httplib::Response& response,
                        const httplib::ContentReader& reader) { answer(request, response, &reader); });
    }
    set_error_handler([this](const httplib::Request&, httplib::Response& response) {
      if (!response.body.empty()) return HandlerResponse::Unhandled;
      send(handlers_.refuse({response.status,
                             "the request's line or headers are malformed, too long or too slow in coming"}),
           response);
      return HandlerResponse::Handled;
    });
    set_post_routing_handler([](const httplib::Request& request, httplib::Response& response) {
      response.headers.erase("Accept-Ranges");
      if (response.status == 204 || response.status == 304) response.headers.erase("Content-Length");
      call->exchange.status = response.status;
      call->method = request.method;
      call->path = request.path;
    });
  }

  void finish() {
    wait_until_ready();
    stopping_ = true;
    eventfd_write(stop_event_.get(), 1);
    stop();
  }

  int port = 0;
  std::atomic<int> connections = 0;

 private:
  static constexpr int kMostRequests = 100'000;  // on one connection

  void answer(const httplib::Request& from, httplib::Response& to, const httplib::ContentReader* reader) {
    Response response;
    try {
      call->in_step = declared_length(from) == 0;
      Request request{
          .method = from.method == "HEAD" ? "GET" : from.method, .path = from.path, .peer = from.remote_addr};
      for (const auto& [name, value] : from.params) request.query.add(name, value);
      for (const auto& [name, value] : from.headers) request.headers.add(lower_case(name), value);
      request.read_body = [&](std::size_t limit) {
        return reader ? read_body(from, *reader, limit) : Body();
      };
      response = handlers_.handle(request);
      call->exchange.route = response.route;
      if (request.method == "GET" && response.body.size() > kLargeResponse &&
          !call->hold(2 * response.body.size()))
        throw overloaded();
    } catch (const Problem& problem) {
      response = handlers_.refuse(problem);
    }
    send(std::move(response), to);
  }

  // Gives whether the connection may carry another request.
  bool serve_request(Connection& connection, const std::string& peer, bool last) {
    Call current(connection, in_flight_);
    call = &current;
    const auto start = std::chrono::steady_clock::now();
    const auto after_head = [&](httplib::Request& request) {
      request.ranges.clear();  // many ranges of one response would multiply it
      connection.allow(0);     // so the library cannot drain a body that nobody asked for
    };
    bool closed = false;
    const bool sent = process_request(current, peer, 0, "", 0, last, closed, after_head);
    if (current.exchange.status == 0) return false;
    current.exchange.method = current.method;
    current.exchange.path = current.path;
    current.exchange.duration = std::chrono::steady_clock::now() - start;
    handlers_.record(current.exchange);
    if (!current.in_step) connection.linger();
    return sent && !closed && !last && current.in_step && current.exchange.status < 400;
  }

  bool process_and_close_socket(socket_t socket) override {
    Connection connection(Descriptor(socket), patience_);
    try {
      std::string peer;
      int peer_port = 0;
      httplib::detail::get_remote_ip_and_port(socket, peer, peer_port);
      for (int count = 1; connection.await_request(stop_event_.get()); ++count) {
        if (!serve_request(connection, peer, stopping_ || count == kMostRequests)) break;
      }
      return true;
    } catch (const std::exception& error) {
      // As when a stream fails midway: closing without its last chunk tells the client.
      std::fprintf(stderr, "gpucensus-server: dropped a connection: %s\n", error.what());
      return false;
    }
  }

  std::chrono::seconds patience_;
  http::Handlers handlers_;
  Descriptor stop_event_{eventfd(0, EFD_CLOEXEC)};
  std::atomic<bool> stopping_ = false;
  std::atomic<std::int64_t> in_flight_ = 0;
};

Transport::Transport(const std::string& host, int port, std::chrono::seconds patience, Handlers handlers)
    : server_(std::make_unique<Server>(patience, std::move(handlers))) {
  errno = 0;
  server_->port = port == 0 ? server_->bind_to_any_port(host) : server_->bind_to_port(host, port) ? port : -1;
  if (server_->port >= 0) return;
  throw std::runtime_error(fmt::format("cannot listen on {} port {}: {}. Choose another with --listen", host,
                                       port, errno != 0 ? std::strerror(errno) : "no such address"));
}

Transport::~Transport() = default;

int Transport::port() const { return server_->port; }
int Transport::connections() const { return server_->connections; }

void Transport::run() {
  if (!server_->listen_after_bind()) throw std::runtime_error("the listening socket failed");
}

void Transport::stop() { server_->finish(); }

}  // namespace gpucensus::http
