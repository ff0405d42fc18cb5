// One HTTP exchange. http.cpp is the only file of the probe that sees cpp-httplib and OpenSSL.
#pragma once

#include <map>
#include <stdexcept>
#include <string>

namespace gpucensus {

struct HttpRequest {
  enum class Method { post, remove } method = Method::post;
  std::string origin;
  std::string path;
  std::multimap<std::string, std::string> headers;
  std::string json;
};

struct HttpReply {
  int status = 0;
  std::string body;
  std::string retry_after;
  std::string location;
};

// No reply came.
class NetworkError : public std::runtime_error {
 public:
  NetworkError(const std::string& cause, bool is_temporary)
      : std::runtime_error(cause), is_temporary_(is_temporary) {}

  // Whether the same request could work in a moment.
  bool is_temporary() const { return is_temporary_; }

 private:
  bool is_temporary_;
};

// Verifies certificates, follows no redirect, and bounds the time and the size of the reply.
HttpReply exchange(const HttpRequest& request);

}  // namespace gpucensus
