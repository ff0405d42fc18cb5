// Decides who may publish a suite, and refuses reports of tests that nobody has.
#include "server/api/suites.hpp"

#include <fmt/core.h>

#include "server/api/documents.hpp"
#include "server/store/access.hpp"

namespace gpucensus::api {
namespace {

constexpr std::size_t kMaxListingBytes = std::size_t{256} << 10;

SuiteListing listing_in(const http::Request& request) {
  const http::Body body = request.read_body(kMaxListingBytes);
  try {
    const http::WorkSlot slot;
    return read_listing(parse_json(body.bytes));
  } catch (const InvalidJson& error) {
    throw http::Problem(
        400, fmt::format("{} {}", error.path().empty() ? "the body is" : error.path(), error.what()));
  } catch (const InvalidListing& error) {
    throw http::Problem(400, error.what());
  }
}

}  // namespace

http::Response post_suite(const Call& call) {
  const std::string submitter = call.guard.admit(call.request, bearer_token(call.request));
  const bool has_token = store::has_token(submitter);
  if (!has_token && !call.guard.is_local_only(call.request)) {
    throw http::Problem(
        401,
        "other machines can reach this registry, so publishing a suite takes a submit token: ask "
        "its operator for one, and set GPUCENSUS_TOKEN");
  }
  const store::StoredSuite suite{listing_in(call.request), has_token ? submitter : ""};
  const std::string& name = suite.latest.name;
  Edit::Publication outcome{};
  call.registry.write([&](Edit& edit) { outcome = edit.publish(suite); });
  if (outcome == Edit::Publication::taken)
    throw http::Problem(403, fmt::format("suite: the name {} belongs to another token", name), "suite");
  if (outcome == Edit::Publication::hidden)
    throw http::Problem(403, fmt::format("suite: this registry's operator has hidden {}", name), "suite");
  http::Response response = json_response({{"suite", name}, {"url", "/suites/" + name}});
  response.status = outcome == Edit::Publication::created ? 201 : 200;
  return response;
}

void require_published_tests(Registry& registry, const Submission& submission) {
  if (submission.tests.empty()) return;
  registry.readers().with([&](store::Database& db) {
    for (const auto& [workload, digest] : submission.tests) {
      const std::string_view suite = suite_of(workload);
      if (store::is_published(db, suite, std::string_view(workload).substr(suite.size() + 1), digest))
        continue;
      throw http::Problem(
          400,
          fmt::format("this version of the test {} is not published here, so nothing was stored. "
                      "To make its name public, run: gpucensus suite publish FILE --to URL",
                      workload),
          "workload");
    }
  });
}

}  // namespace gpucensus::api
