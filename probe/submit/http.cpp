// HTTP and HTTPS through cpp-httplib. A build with GPUCENSUS_HTTP off has neither.
#include "probe/submit/http.hpp"

#ifdef GPUCENSUS_HTTP

#define CPPHTTPLIB_OPENSSL_SUPPORT
#include <httplib.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace gpucensus {
namespace {

constexpr std::size_t kMaxReplyBytes = 65536;

// A static OpenSSL looks where the distribution that built it keeps certificates, which may not be this one.
void find_certificates(httplib::Client& client) {
  if (std::getenv("SSL_CERT_FILE") || std::getenv("SSL_CERT_DIR")) return;
  for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                             "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (access(bundle, R_OK) == 0) return client.set_ca_cert_path(bundle);
  }
}

NetworkError error_from(httplib::Error error) {
  using httplib::Error;
  switch (error) {
    case Error::Connection:
      return {"could not connect", true};
    case Error::ConnectionTimeout:
      return {"connecting timed out", true};
    case Error::SSLConnection:
      return {"the TLS handshake failed (does this port speak https?)", true};
    case Error::SSLServerVerification:
      return {
          "its certificate could not be verified (for a private authority, name its certificate in "
          "SSL_CERT_FILE)",
          false};
    case Error::SSLServerHostnameVerification:
      return {"its certificate is for another host name", false};
    case Error::SSLLoadingCerts:
      return {"this machine's trusted certificates could not be read", false};
    default:
      return {"its reply was cut off, late or too large", true};
  }
}

}  // namespace

HttpReply exchange(const HttpRequest& request) {
  using namespace std::chrono_literals;
  httplib::Client client(request.origin);
  if (!client.is_valid()) throw NetworkError("no connection can be made to this address", false);
  find_certificates(client);
  client.set_connection_timeout(10s);
  client.set_read_timeout(30s);
  client.set_write_timeout(30s);
  client.set_max_timeout(60s);
  client.set_payload_max_length(kMaxReplyBytes);
  client.set_tcp_nodelay(true);

  httplib::Headers headers(request.headers.begin(), request.headers.end());
  headers.emplace("User-Agent", "gpucensus/" GPUCENSUS_VERSION);
  // A registry that refuses early closes the socket while the body is still being written.
  const auto previous_handler = std::signal(SIGPIPE, SIG_IGN);
  const httplib::Result result = request.method == HttpRequest::Method::remove
                                     ? client.Delete(request.path, headers)
                                     : client.Post(request.path, headers, request.json, "application/json");
  std::signal(SIGPIPE, previous_handler);
  if (!result) throw error_from(result.error());
  return {result->status, result->body, result->get_header_value("Retry-After"),
          result->get_header_value("Location")};
}

}  // namespace gpucensus

#else

gpucensus::HttpReply gpucensus::exchange(const HttpRequest&) {
  throw NetworkError(
      "this build has no HTTP client, so copy the report to a desktop and submit it from there", false);
}

#endif
