// The requests that the probe makes, and what their replies mean.
#include "probe/submit/registry_client.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <system_error>
#include <thread>

#include "probe/submit/delete_tokens.hpp"
#include "probe/submit/retry.hpp"
#include "schema/json.hpp"
#include "schema/report_json.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

using Blame = RegistryError::Blame;

constexpr std::string_view kReports = "/api/v1/reports";
constexpr std::size_t kLongestQuote = 400;

std::string checked_token(std::string_view text, std::string_view what) {
  text = trim(text);
  if (!std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; })) {
    throw std::invalid_argument(fmt::format("{} holds a space or a character that no token has", what));
  }
  return std::string(text);
}

// Empty unless the body is a JSON object with such a member.
std::string member_of(const HttpReply& reply, std::string_view name) {
  try {
    const Json document = parse_json(reply.body);
    const auto member = document.find(name);
    if (member == document.end() || !member->is_string()) return {};
    std::string text = member->get<std::string>().substr(0, kLongestQuote);
    std::ranges::replace(text, '\n', ' ');
    return text;
  } catch (const InvalidJson&) {
    return {};
  }
}

// The status, with the cause from a problem document.
std::string refusal(const HttpReply& reply) {
  std::string text = fmt::format("it answered {}", reply.status);
  if (const std::string detail = member_of(reply, "detail"); !detail.empty()) text += ": " + detail;
  if (!reply.location.empty()) {
    text +=
        fmt::format(" (a redirect to {}, which is not followed)", reply.location.substr(0, kLongestQuote));
  }
  if (!reply.retry_after.empty())
    text += fmt::format(" (Retry-After: {})", reply.retry_after.substr(0, kLongestQuote));
  return text;
}

std::string post_refusal(const HttpReply& reply) {
  return refusal(reply) + (reply.status == 401 ? " (a submit token goes in GPUCENSUS_TOKEN)" : "");
}

// A captive portal answers 200 to anything.
void require_echo(const HttpReply& reply, std::string_view member, const std::string& sent) {
  if (member_of(reply, member) != sent)
    throw RegistryError("its reply is not a gpucensus registry's", Blame::registry);
}

HttpReply send(const HttpRequest& request, const RegistryClient::Notify& notify) {
  const auto wait = [&](std::string_view cause, std::chrono::milliseconds duration) {
    notify(fmt::format("{}: {}; trying again in {:g} s", request.origin, cause,
                       std::chrono::duration<double>(duration).count()));
    std::this_thread::sleep_for(duration);
  };
  try {
    return with_retries([&] { return exchange(request); }, wait);
  } catch (const NetworkError& error) {
    throw RegistryError(error.what(), Blame::registry);
  }
}

}  // namespace

RegistryClient::RegistryClient(RegistryUrl url, Notify notify)
    : url_(std::move(url)), notify_(std::move(notify)) {
  if (const char* token = std::getenv("GPUCENSUS_TOKEN"))
    submit_token_ = checked_token(token, "GPUCENSUS_TOKEN");
  const char* trusted = std::getenv("GPUCENSUS_TRUST_HTTP");
  if (!submit_token_.empty() && !url_.is_private() && !(trusted && std::string_view(trusted) == "1")) {
    throw std::invalid_argument(
        fmt::format("GPUCENSUS_TOKEN would reach {} unencrypted. Use https, or set GPUCENSUS_TRUST_HTTP=1 on "
                    "a network that you trust",
                    url_.text()));
  }
}

HttpRequest RegistryClient::post_request(std::string_view route, std::string json) const {
  HttpRequest request{
      .origin = url_.origin, .path = url_.prefix + std::string(route), .json = std::move(json)};
  if (!submit_token_.empty()) request.headers.emplace("Authorization", "Bearer " + submit_token_);
  return request;
}

Receipt RegistryClient::publish(const SuiteListing& suite) const {
  const HttpReply reply = send(post_request("/api/v1/suites", dump_json(listing_json(suite))), notify_);
  if (reply.status != 200 && reply.status != 201) throw RegistryError(post_refusal(reply), Blame::registry);
  require_echo(reply, "suite", suite.name);
  return {fmt::format("{}/suites/{}", url_.text(), suite.name), reply.status == 200};
}

Receipt RegistryClient::submit(const Report& report) const {
  HttpRequest request = post_request(kReports, write_json(report));
  request.headers.emplace("X-Delete-Token", choose_delete_token(report.id));

  const HttpReply reply = send(request, notify_);
  if (reply.status == 200 || reply.status == 201) {
    require_echo(reply, "id", report.id);
    return {fmt::format("{}/reports/{}", url_.text(), report.id), reply.status == 200};
  }
  const bool reports_fault = reply.status == 400 || reply.status == 409 || reply.status == 410 ||
                             reply.status == 413 || reply.status == 422;
  throw RegistryError(post_refusal(reply), reports_fault ? Blame::report : Blame::registry);
}

void RegistryClient::withdraw(const std::string& id, const std::optional<std::string>& delete_token) const {
  if (id.size() != 36 || !trim(id, "0123456789abcdef-").empty()) {
    throw std::invalid_argument(fmt::format("'{}' is not a report's id, which is a UUID in lower case", id));
  }
  const auto token =
      delete_token ? checked_token(*delete_token, "the delete token") : kept_delete_token(url_, id);
  if (!token) {
    throw RegistryError(
        "no delete token for it is kept here. Use the address and the account that it was submitted with, or "
        "--token",
        Blame::report);
  }
  const HttpReply reply = send({.method = HttpRequest::Method::remove,
                                .origin = url_.origin,
                                .path = fmt::format("{}{}/{}", url_.prefix, kReports, id),
                                .headers = {{"Authorization", "Bearer " + *token}}},
                               notify_);
  if (reply.status != 204 && member_of(reply, "id") != id) throw RegistryError(refusal(reply), Blame::report);
  if (!delete_token) forget_delete_token(url_, id);
}

std::string RegistryClient::choose_delete_token(const std::string& id) const {
  try {
    return keep_delete_token(url_, id);
  } catch (const std::system_error& error) {
    std::string token = new_delete_token();
    notify_(fmt::format("the delete token cannot be saved ({}). To withdraw the report, note it down: {}",
                        error.what(), token));
    return token;
  }
}

}  // namespace gpucensus
