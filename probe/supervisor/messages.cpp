// A message is one line of JSON. The bytes of a file or of arrays follow that line as they are.
#include "probe/supervisor/messages.hpp"

#include "schema/json.hpp"
#include "schema/report_json.hpp"

namespace gpucensus {

// nlohmann finds these by their argument types, so they cannot be in an unnamed namespace.
// NOLINTBEGIN(misc-use-internal-linkage)
void to_json(Json& json, const Device& device) { json = to_json(device); }
void from_json(const Json& json, Device& device) { device = from_json<Device>(json); }
void to_json(Json& json, const Result& result) { json = to_json(result); }
void from_json(const Json& json, Result& result) { result = from_json<Result>(json); }
void to_json(Json&, const PngFile&) {}
void from_json(const Json&, PngFile&) {}
void to_json(Json&, const ReadLateProperties&) {}
void from_json(const Json&, ReadLateProperties&) {}
void to_json(Json& json, const Array& array) { json = {array.type, array.shape}; }
void from_json(const Json& json, Array& array) {
  json.at(0).get_to(array.type);
  json.at(1).get_to(array.shape);
}
// NOLINTEND(misc-use-internal-linkage)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LoadFailure, cause, detail, subject, obstacle)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceList, devices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Activity, phases, optional_step)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failed, status, obstacle, detail, log)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LateProperties, device)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measured, result, build_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunWorkload, workload)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunStretch, workload, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FilterPicture, workload)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunTest, index, mode, digest, wants_outputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestOutcome, result, explanation, mistake, outputs, overran)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SkippedSteps, names, all)

namespace {

template <class Variant>
Json write_variant(const Variant& message) {
  return {{"kind", message.index()},
          {"body", std::visit([](const auto& body) { return Json(body); }, message)}};
}

template <class Variant, std::size_t kKind = 0>
Variant read_variant(const Json& json) {
  if constexpr (kKind + 1 < std::variant_size_v<Variant>) {
    if (json.at("kind") != kKind) return read_variant<Variant, kKind + 1>(json);
  }
  return json.at("body").get<std::variant_alternative_t<kKind, Variant>>();
}

void read_outputs(std::string_view bytes, TestOutcome& outcome) {
  for (auto& [index, array] : outcome.outputs) {
    const auto size = size_within(array.shape, element_info(array.type).size_bytes, bytes.size());
    if (!size) throw std::runtime_error("an output is cut short");
    array.bytes = bytes.substr(0, *size);
    bytes.remove_prefix(*size);
  }
}

}  // namespace

std::string encode_request(const Request& request) {
  return dump_json(
      {{"device", request.device}, {"task", write_variant(request.task)}, {"skipped", request.skipped}});
}

Request decode_request(std::string_view bytes) {
  const Json json = parse_json(bytes);
  return {json.at("device").get<std::size_t>(), read_variant<Task>(json.at("task")),
          json.at("skipped").get<SkippedSteps>()};
}

std::string encode_reply(const Reply& reply) {
  std::string bytes = dump_json(write_variant(reply)) + '\n';
  if (const auto* file = std::get_if<PngFile>(&reply)) bytes += file->bytes;
  if (const auto* outcome = std::get_if<TestOutcome>(&reply)) {
    for (const auto& [index, array] : outcome->outputs) bytes += array.bytes;
  }
  return bytes;
}

Reply decode_reply(std::string_view bytes) {
  try {
    const std::size_t end = bytes.find('\n');
    auto reply = read_variant<Reply>(parse_json(bytes.substr(0, end)));
    if (auto* file = std::get_if<PngFile>(&reply)) file->bytes = bytes.substr(end + 1);
    if (auto* outcome = std::get_if<TestOutcome>(&reply)) read_outputs(bytes.substr(end + 1), *outcome);
    return reply;
  } catch (const std::runtime_error& nonsense) {
    throw Failure(Status::error, std::string("the driver's answers are unusable: ") + nonsense.what());
  }
}

}  // namespace gpucensus
