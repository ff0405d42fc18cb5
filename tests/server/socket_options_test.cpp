// The options of the server's sockets. A client can see them only as delays, so the server runs in this
// process.
#include <doctest/doctest.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <filesystem>
#include <thread>

#include "server/descriptor.hpp"
#include "server/http/transport.hpp"

namespace gpucensus {
namespace {

// TCP_NODELAY of each connected socket in this process whose own port is `port`.
std::vector<bool> no_delay_of_sockets_on(int port) {
  std::vector<bool> found;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const int socket = std::stoi(entry.path().filename());
    sockaddr_in address{};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (getpeername(socket, generic, &size) != 0 || address.sin_family != AF_INET) continue;
    if (getsockname(socket, generic, &size) != 0 || ntohs(address.sin_port) != port) continue;
    int no_delay = 0;
    size = sizeof no_delay;
    found.push_back(getsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &no_delay, &size) == 0 && no_delay != 0);
  }
  return found;
}

TEST_CASE("a response's body does not wait for the client to acknowledge its head") {
  std::vector<bool> no_delay;
  int port = 0;
  const auto inspect = [&](http::Request&) {
    no_delay = no_delay_of_sockets_on(port);
    return http::Response{204};
  };
  http::Transport transport("127.0.0.1", 0, std::chrono::seconds(60),
                            {.handle = inspect, .record = [](const http::Exchange&) {}});
  port = transport.port();
  std::thread server(&http::Transport::run, &transport);

  const Descriptor client(socket(AF_INET, SOCK_STREAM, 0));
  const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
  const std::string_view request = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n";
  char first_byte = 0;
  CHECK(connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
  CHECK(write(client.get(), request.data(), request.size()) == std::ssize(request));
  CHECK(read(client.get(), &first_byte, 1) == 1);
  transport.stop();
  server.join();
  CHECK(no_delay == std::vector{true});
}

}  // namespace
}  // namespace gpucensus
