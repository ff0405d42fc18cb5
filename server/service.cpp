// Takes a request through the guard to its route, and runs the server until it is told to stop.
#include "server/service.hpp"

#include <fmt/core.h>
#include <pthread.h>
#include <sys/resource.h>

#include <csignal>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "server/api/documents.hpp"
#include "server/api/parameters.hpp"
#include "server/embedded_files.hpp"
#include "server/http/work_slot.hpp"
#include "server/pages/pages.hpp"
#include "server/routes.hpp"

namespace gpucensus {
namespace {

using http::Problem;
using http::Request;
using http::Response;

constexpr std::size_t kStackBytes = std::size_t{256} << 10;
constexpr std::chrono::seconds kLongestDrain{8};  // a container is killed ten seconds after SIGTERM

constexpr std::pair<const char*, const char*> kSecurityHeaders[] = {
    {"Content-Security-Policy",
     "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; form-action 'self'; base-uri "
     "'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"}};

bool matches(std::string_view pattern, std::string_view path) {
  if (!pattern.ends_with(":id")) return path == pattern;
  pattern.remove_suffix(3);
  // A test's name has one slash in it.
  const std::ptrdiff_t slashes = pattern.ends_with("/workloads/") ? 1 : 0;
  return path.starts_with(pattern) && path.size() > pattern.size() &&
         std::ranges::count(path.substr(pattern.size()), '/') <= slashes;
}

Response finished(Response response) {
  for (const auto& [name, value] : kSecurityHeaders) response.headers.add(name, value);
  if (response.headers.get("Cache-Control").empty()) response.headers.add("Cache-Control", "no-store");
  if (response.status == 401) response.headers.add("WWW-Authenticate", "Bearer");
  return response;
}

Response refusal(const Problem& problem, std::string_view path) {
  Response response = path.starts_with("/api/") ? api::problem_response(problem) : pages::refusal(problem);
  if (problem.retry_seconds > 0) response.headers.add("Retry-After", std::to_string(problem.retry_seconds));
  return response;
}

// The cause of a failure on our side goes to the log, and the client learns what to do.
Problem problem_of(const std::exception& error) {
  std::fprintf(stderr, "gpucensus-server: %s\n", error.what());
  const auto* stored = dynamic_cast<const store::Error*>(&error);
  if (stored && stored->kind() == store::Error::Kind::full) {
    return Problem::retry_after(
        60, 507, "the registry's disk is full or failing, so nothing was stored: try again later");
  }
  if (stored && stored->kind() == store::Error::Kind::busy) {
    return Problem::retry_after(10, 503,
                                "the registry is being maintained, so nothing was stored: try again shortly");
  }
  return {500, "the registry failed; its log has the cause"};
}

Response follow_route(Service& service, const Route& route, const Request& request) {
  if (route.path.starts_with("/api/")) api::refuse_unknown_parameters(request.query, route.parameters);
  api::Call call{request, service.registry, service.guard};
  if (route.validity == Validity::moment) return route.handle(service, call);
  std::string tag = build_tag();
  if (route.validity == Validity::catalog) {
    call.trusted = api::flag_of(request.query, "trusted");
    call.catalog = service.registry.catalog();
    tag += fmt::format("-{:x}-{}", call.catalog->state.epoch, call.catalog->state.change);
  }
  http::WorkSlot slot;
  call.slot = &slot;
  tag = '"' + tag + '"';
  Response response = request.headers.get("if-none-match").find(tag) != std::string_view::npos
                          ? Response{304}
                          : route.handle(service, call);
  if (response.stream) {  // a long download takes turns with other requests
    response.stream = [next = std::move(response.stream)](std::string& part) {
      const http::WorkSlot turn;
      return next(part);
    };
  }
  response.headers.add("ETag", "W/" + tag);
  // Browsers ask each time, so a submitter sees their report at once; a shared cache may lag a little.
  response.headers.add("Cache-Control", route.validity == Validity::catalog ? "public, max-age=0, s-maxage=5"
                                                                            : "public, max-age=3600");
  return response;
}

Response unrouted(const Request& request) {
  std::string allowed;
  for (const Route& route : routes()) {
    if (matches(route.path, request.path))
      allowed += fmt::format("{}{}", allowed.empty() ? "" : ", ", route.method);
  }
  if (allowed.empty()) return refusal({404, "there is nothing at this address"}, request.path);
  Response response = refusal({405, "this address takes " + allowed}, request.path);
  response.headers.add("Allow", allowed);
  return response;
}

Response handle(Service& service, Request& request) {
  const auto route = std::ranges::find_if(
      routes(), [&](const Route& r) { return r.method == request.method && matches(r.path, request.path); });
  if (route == routes().end()) return finished(unrouted(request));
  Response response;
  try {
    service.guard.check_site(request);
    if (route->path.ends_with(":id")) request.id = request.path.substr(route->path.rfind('/') + 1);
    request.known_parameters = route->parameters;
    response = follow_route(service, *route, request);
  } catch (const Problem& problem) {
    response = refusal(problem, request.path);
  } catch (const std::exception& error) {
    response = refusal(problem_of(error), request.path);
  }
  response.route = route->path;
  return finished(std::move(response));
}

http::Handlers handlers_of(Service& service) {
  http::Handlers handlers{
      .handle = [&](Request& request) { return handle(service, request); },
      .refuse = [](const Problem& problem) { return finished(refusal(problem, "/api/")); },
      .record = [&](const http::Exchange& exchange) { service.monitor.record(exchange); }};
  for (const Route& route : routes()) {
    if (route.method == "POST") handlers.post_paths.emplace_back(route.path);
  }
  return handlers;
}

// A thread for each connection needs many descriptors, small stacks and few heaps.
void prepare_for_many_connections() {
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
#if defined(__GLIBC__) && !defined(__SANITIZE_THREAD__)  // ThreadSanitizer's data does not fit a small stack
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
  mallopt(M_ARENA_MAX, static_cast<int>(std::thread::hardware_concurrency()) + 2);
#endif
}

}  // namespace

Service::Service(const std::string& database, const ServeOptions& options)
    : registry(database),
      guard(options.policy, registry.readers()),
      transport(options.listen.host, options.listen.port.value(), options.client_timeout,
                handlers_of(*this)) {}

void serve(const std::string& database, const ServeOptions& options) {
  prepare_for_many_connections();
  sigset_t stops;
  sigemptyset(&stops);
  sigaddset(&stops, SIGTERM);
  sigaddset(&stops, SIGINT);
  pthread_sigmask(SIG_BLOCK, &stops, nullptr);  // in every thread to come, so that only sigwait takes them

  Service service(database, options);
  const std::string& host = options.listen.host;
  fmt::print(stderr, "Listening on http://{}:{}\n",
             host.find(':') == std::string::npos ? host : "[" + host + "]", service.transport.port());
  auto serving = std::async(std::launch::async, [&] {
    const auto wake_main_thread = std::shared_ptr<void>(nullptr, [](void*) { kill(getpid(), SIGTERM); });
    service.transport.run();
  });
  int signal = 0;
  sigwait(&stops, &signal);
  service.transport.stop();
  if (serving.wait_for(kLongestDrain) == std::future_status::timeout) {
    std::fputs("gpucensus-server: stopped with slow clients still connected\n", stderr);
    std::_Exit(0);  // all that was acknowledged is on disk
  }
  serving.get();
}

}  // namespace gpucensus
