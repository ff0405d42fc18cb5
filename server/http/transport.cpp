// Converts between cpp-httplib's requests and responses and the registry's, and limits what a client may
// send. No codec is compiled in, no route is a regular expression, and a body is read only up to its declared
// length.
#include "server/http/transport.hpp"

#include <fmt/core.h>
#include <sys/eventfd.h>

#include <charconv>

#include "schema/report_json.hpp"
#include "schema/text.hpp"
#include "server/http/httplib_adapter.hpp"

namespace gpucensus::http {
namespace {

// The limit on all the request bodies and large responses that are in memory at one time.
constexpr std::size_t kMaxBytesInFlight = 16 * kMaxReportBytes;
constexpr std::size_t kLargeResponse = 65536;
constexpr std::size_t kMaxFormFields = 16;

// The state of one request while it is being served.
class Call {
 public:
  Call(Connection& on, std::atomic<std::size_t>& in_flight) : connection(on), in_flight_(in_flight) {}
  ~Call() { in_flight_ -= reserved_; }

  // Counts `bytes` as in flight until the request ends. Gives false if that passes the limit.
  bool reserve(std::size_t bytes) {
    reserved_ += bytes;
    return (in_flight_ += bytes) <= kMaxBytesInFlight;
  }

  Connection& connection;
  Exchange exchange;
  bool fully_read = false;  // the next byte on the connection begins a new request

 private:
  std::atomic<std::size_t>& in_flight_;
  std::size_t reserved_ = 0;
};

// The library passes no context to its handlers, but calls them on the connection's thread.
thread_local Call* call = nullptr;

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
    return room = call->reserve(size);
  };
  const auto begin_part = [&](const httplib::FormData& part) {
    parts.emplace_back(part.name, "");
    return parts.size() <= kMaxFormFields;
  };
  call->connection.limit_reading(length);
  const bool read = request.is_multipart_form_data() ? reader(begin_part, receive) : reader(receive);
  call->fully_read = call->connection.bytes_left() == 0;
  call->connection.limit_reading(0);
  if (!room) throw overloaded();
  if (!read || !call->fully_read)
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

class Transport::Server final : public HttplibAdapter {
 public:
  Server(std::chrono::seconds timeout, http::Handlers handlers)
      : HttplibAdapter(kMaxConnections), timeout_(timeout), handlers_(std::move(handlers)) {
    set_tcp_nodelay(true);
    set_keep_alive_timeout(timeout.count());
    set_keep_alive_max_count(kMaxRequestsPerConnection);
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
      call->exchange.method = request.method;
      call->exchange.path = request.path;
    });
  }

  void finish() {
    wait_until_ready();
    stopping_ = true;
    eventfd_write(stop_event_.get(), 1);
    stop();
  }

  int port = 0;

 private:
  static constexpr int kMaxRequestsPerConnection = 100'000;

  void answer(const httplib::Request& from, httplib::Response& to, const httplib::ContentReader* reader) {
    Response response;
    try {
      call->fully_read = declared_length(from) == 0;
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
          !call->reserve(2 * response.body.size()))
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
      request.ranges.clear();       // a client could ask for the same response many times over
      connection.limit_reading(0);  // so the library cannot drain a body that nobody asked for
    };
    const bool open = handle_request(connection, peer, last, after_head);
    if (current.exchange.status == 0) return false;
    current.exchange.bytes = connection.bytes_written();
    current.exchange.duration = std::chrono::steady_clock::now() - start;
    handlers_.record(current.exchange);
    if (!current.fully_read) connection.drain();
    return open && !last && current.fully_read && current.exchange.status < 400;
  }

  void serve_connection(Descriptor socket, const std::string& peer) override {
    Connection connection(std::move(socket), timeout_);
    try {
      for (int count = 1; connection.await_request(stop_event_.get()); ++count) {
        if (!serve_request(connection, peer, stopping_ || count == kMaxRequestsPerConnection)) break;
      }
    } catch (const std::exception& error) {
      // A streamed response may fail midway. The client can tell, because the last chunk is missing.
      std::fprintf(stderr, "gpucensus-server: dropped a connection: %s\n", error.what());
    }
  }

  std::chrono::seconds timeout_;
  http::Handlers handlers_;
  Descriptor stop_event_{eventfd(0, EFD_CLOEXEC)};
  std::atomic<bool> stopping_ = false;
  std::atomic<std::size_t> in_flight_ = 0;
};

Transport::Transport(const std::string& host, int port, std::chrono::seconds timeout, Handlers handlers)
    : server_(std::make_unique<Server>(timeout, std::move(handlers))) {
  errno = 0;
  server_->port = port == 0 ? server_->bind_to_any_port(host) : server_->bind_to_port(host, port) ? port : -1;
  if (server_->port >= 0) return;
  throw std::runtime_error(fmt::format("cannot listen on {} port {}: {}. Choose another with --listen", host,
                                       port, errno != 0 ? std::strerror(errno) : "no such address"));
}

Transport::~Transport() = default;

int Transport::port() const { return server_->port; }
int Transport::connections() const { return server_->connections(); }

void Transport::run() {
  if (!server_->listen_after_bind()) throw std::runtime_error("the listening socket failed");
}

void Transport::stop() { server_->finish(); }

}  // namespace gpucensus::http
