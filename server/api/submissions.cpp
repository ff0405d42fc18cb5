// From a request's body to a stored report, and back out again.
#include "server/api/submissions.hpp"

#include <fmt/core.h>

#include "schema/report_json.hpp"
#include "schema/time.hpp"
#include "server/api/suites.hpp"
#include "server/crypto.hpp"
#include "server/http/work_slot.hpp"

namespace gpucensus::api {

using http::Problem;

Receipt submit(Registry& registry, std::string_view report, std::string submitter,
               std::string_view delete_token) {
  if (!delete_token.empty() &&
      (delete_token.size() != 64 ||
       delete_token.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos)) {
    throw Problem(400, "X-Delete-Token: must be 64 hexadecimal digits", "X-Delete-Token");
  }
  const std::string token = delete_token.empty() ? random_secret() : std::string(delete_token);
  std::optional<Submission> submission;
  try {
    const http::WorkSlot slot;
    submission.emplace(
        report,
        store::Envelope{.received = now(), .submitter = std::move(submitter), .delete_hash = sha256(token)});
  } catch (const InvalidReport& error) {
    throw Problem(report.size() > kMaxReportBytes ? 413 : 400, error.what(), error.field());
  }
  require_published_tests(registry, *submission);
  Receipt receipt{submission->envelope.id, token};

  std::optional<std::string> earlier;
  registry.write([&](Edit& edit) { earlier = edit.submit(*submission); });
  if (!earlier) return receipt;
  const http::WorkSlot slot;
  if (!same_report(*earlier, report)) throw Problem(409, "id: another report has this id already", "id");
  return {receipt.id};
}

// Nothing in it needs escaping: the id is a UUID and the token is hexadecimal.
http::Response receipt_response(const Receipt& receipt) {
  const bool created = !receipt.delete_token.empty();
  const std::string token = created ? fmt::format(R"(,"delete_token":"{}")", receipt.delete_token) : "";
  http::Response response{
      created ? 201 : 200, "application/json",
      fmt::format(R"({{"id":"{0}","url":"/reports/{0}"{1}}}{2})", receipt.id, token, '\n')};
  if (created) response.headers.add("Location", "/api/v1/reports/" + receipt.id);
  return response;
}

std::string imported_report(std::string_view text, const ImportedHost& host) {
  try {
    const http::WorkSlot slot;
    return write_json(import_report(text, host));
  } catch (const InvalidImport& error) {
    throw Problem(400, error.what());
  }
}

void withdraw(Registry& registry, std::string_view id, std::string_view delete_token) {
  if (delete_token.empty())
    throw Problem(401, "withdrawing takes the report's delete token, as Authorization: Bearer");
  Edit::Withdrawal outcome{};
  registry.write([&, hash = sha256(delete_token)](Edit& edit) { outcome = edit.withdraw(id, hash); });
  if (outcome == Edit::Withdrawal::no_report) throw Problem(404, "there is no report of that id");
  if (outcome == Edit::Withdrawal::wrong_token) throw Problem(403, "that is not this report's delete token");
}

}  // namespace gpucensus::api
