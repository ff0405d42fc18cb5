// Makes cpp-httplib parse and write on connections that the registry manages. This is the only file that uses
// the library's internals, which change between releases, so cmake/Dependencies.cmake accepts only tested
// versions. The library's own loop would not do: it serves from a small pool of threads, which a few idle
// clients exhaust, and its timeouts apply to each read, so a client that trickles bytes never reaches them.
#pragma once

#define CPPHTTPLIB_LISTEN_BACKLOG 4096
#include <httplib.h>

#include "server/http/connection.hpp"

namespace gpucensus::http {

class HttplibAdapter : public httplib::Server {
 public:
  explicit HttplibAdapter(int max_connections) {
    new_task_queue = [this, max_connections] {
      return new ThreadPerConnection(connections_, max_connections);
    };
  }

  int connections() const { return connections_; }

 protected:
  // Called on a new thread for each accepted socket.
  virtual void serve_connection(Descriptor socket, const std::string& peer) = 0;

  // Reads one request, runs the handlers and writes the response. `after_head` is called before any of the
  // body is read. Gives false if the connection failed or the client asked to close it.
  bool handle_request(Connection& connection, const std::string& peer, bool is_last,
                      const std::function<void(httplib::Request&)>& after_head) {
    ConnectionStream stream(connection);
    bool closed = false;
    return process_request(stream, peer, 0, "", 0, is_last, closed, after_head) && !closed;
  }

 private:
  // Connection does the waiting itself, within the request's deadline.
  class ConnectionStream final : public httplib::Stream {
   public:
    explicit ConnectionStream(Connection& connection) : connection_(connection) {}

    bool is_readable() const override { return connection_.buffered(); }
    bool wait_readable() const override { return true; }
    bool wait_writable() const override { return true; }
    ssize_t read(char* into, std::size_t size) override { return connection_.read({into, size}); }
    ssize_t write(const char* bytes, std::size_t size) override { return connection_.write({bytes, size}); }
    void get_remote_ip_and_port(std::string&, int&) const override {}
    void get_local_ip_and_port(std::string&, int&) const override {}
    socket_t socket() const override { return connection_.socket(); }
    time_t duration() const override { return 0; }

   private:
    Connection& connection_;
  };

  class ThreadPerConnection final : public httplib::TaskQueue {
   public:
    ThreadPerConnection(std::atomic<int>& count, int limit) : count_(count), limit_(limit) {}

    // The library closes a connection that this refuses.
    bool enqueue(std::function<void()> task) override {
      const std::lock_guard lock(mutex_);
      if (count_ >= limit_) return false;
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
    int limit_;
    std::mutex mutex_;
    std::condition_variable idle_;
  };

  bool process_and_close_socket(socket_t socket) final {
    std::string peer;
    int peer_port = 0;
    httplib::detail::get_remote_ip_and_port(socket, peer, peer_port);
    serve_connection(Descriptor(socket), peer);
    return true;
  }

  std::atomic<int> connections_ = 0;
};

}  // namespace gpucensus::http
