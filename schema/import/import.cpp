// Tells a file's format, and completes what its reader found into a valid report.
#include "schema/import/import.hpp"

#include <fmt/core.h>

#include "schema/import/readers.hpp"
#include "schema/report_json.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace importing {

void cut_off(std::string_view tool, std::string_view where) {
  throw InvalidImport(fmt::format("{}'s output is cut off: {}. Save all of it and try again", tool, where));
}

void check_device_count(std::size_t count) {
  if (count > kMaxDevices)
    throw InvalidImport(fmt::format("the file lists more than {} devices or platforms", kMaxDevices));
}

const OrderedJson& member(const OrderedJson& object, std::string_view key) {
  static const OrderedJson missing;
  const auto found = object.find(key);
  return found == object.end() ? missing : *found;
}

std::span<const OrderedJson> items(const OrderedJson& list) {
  if (!list.is_array()) return {};
  return list.get_ref<const OrderedJson::array_t&>();
}

std::string scalar_text(const OrderedJson& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number() || value.is_boolean() ? value.dump() : "";
}

namespace {

constexpr std::ptrdiff_t kMaxLinesAndTags = 100'000;

// Without what a terminal or a web page adds to copied text: colour codes, NULs and no-break spaces.
std::string plain_text(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    std::size_t taken = 1;
    if (text.starts_with("\x1B[")) {
      taken = std::min(text.find_first_not_of("0123456789;?", 2), text.size() - 1) + 1;
    } else if (text.starts_with("\xC2\xA0")) {
      taken = 2;
      plain += ' ';
    } else if (text.front() != '\0') {
      plain += text.front();
    }
    text.remove_prefix(taken);
  }
  return plain;
}

// From the first line that opens an object, since a prompt or a driver's banner may come before it.
std::optional<Report> read_json_formats(std::string_view text, std::span<const std::string_view> lines) {
  const auto first = std::ranges::find_if(lines, [](std::string_view line) {
    return line == "{" || (line.starts_with('{') && trim(line.substr(1)).starts_with('"'));
  });
  if (first == lines.end()) return {};
  const std::string_view json = text.substr(first->data() - text.data());
  OrderedJson root;
  try {
    root = parse_loose_json(json);
  } catch (const InvalidJson& error) {
    throw InvalidImport(
        fmt::format("{} {}{}", error.path().empty() ? "the file is" : error.path(), error.what(),
                    contains(json, "CL_PLATFORM_")
                        ? ". Some releases of clinfo write faulty JSON; `clinfo --raw` always works"
                        : ""));
  }
  if (member(root, "runtimes").is_array()) {
    throw InvalidImport("this is a gpucensus report already: submit it as it is");
  }
  if (auto report = read_clinfo_json(root)) return report;
  return read_clpeak_json(root);
}

Report read_any_format(std::string_view text) {
  // Each of these costs far more memory and time than its one byte.
  if (std::ranges::count_if(text, [](char c) { return c == '\n' || c == '\r' || c == '<'; }) >
      kMaxLinesAndTags) {
    throw InvalidImport(fmt::format("the file has more than {} lines and tags", kMaxLinesAndTags));
  }
  const std::vector<std::string_view> lines = split(text, "\r\n");
  if (lines.empty()) throw InvalidImport("the file is empty");
  if (const std::size_t start = text.find("<clpeak"); start != text.npos)
    return read_clpeak_xml(text.substr(start));

  const Text by_line{lines, trim(text, " \t").find_last_of("\r\n") + 1 == trim(text, " \t").size()};
  for (const auto read : {read_clinfo_raw, read_clinfo_text, read_device_query, read_clpeak_text}) {
    if (auto report = read(by_line)) return std::move(*report);
  }
  if (auto report = read_json_formats(text, lines)) return std::move(*report);
  if (contains(text, "Platform #0")) {
    throw InvalidImport("this is `clinfo --list`, which gives names alone: run clinfo without options");
  }
  throw InvalidImport("unknown format: this is not the output of clinfo, CUDA's deviceQuery or clpeak");
}

// A tool says nothing of the API that it does not use.
void complete_runtimes(Report& report) {
  std::vector<Runtime> runtimes;
  for (const ApiInfo& info : kApis) {
    const Api api = info.api;
    const auto stated = std::ranges::find(report.runtimes, api, &Runtime::api);
    const bool has_devices = std::ranges::count(report.devices, api, &Device::api) > 0;
    runtimes.push_back(stated != report.runtimes.end()
                           ? *stated
                           : Runtime{api, has_devices ? RuntimeStatus::ok : RuntimeStatus::not_probed, {}});
  }
  report.runtimes = std::move(runtimes);
}

// A version 8 UUID from the 128-bit FNV-1a hash, whose prime is 2^88 + 0x13B.
std::string id_from(std::string_view content) {
  std::uint64_t high = 0x6C62272E07BB0142;
  std::uint64_t low = 0x62B821756295C58D;
  for (const unsigned char byte : content) {
    low ^= byte;
    const std::uint64_t carry = ((low >> 32) * 0x13B + ((low & 0xFFFFFFFF) * 0x13B >> 32)) >> 32;
    high = high * 0x13B + carry + (low << 24);
    low *= 0x13B;
  }
  return fmt::format("{:08x}-{:04x}-8{:03x}-{:04x}-{:012x}", high >> 32, high >> 16 & 0xFFFF, high & 0xFFF,
                     0x8000 | (low >> 48 & 0x3FFF), low & 0xFFFFFFFFFFFF);
}

}  // namespace
}  // namespace importing

Report import_report(std::string_view text, const ImportedHost& host) {
  if (text.size() > kMaxImportBytes)
    throw InvalidImport(fmt::format("the file is larger than {} MiB", kMaxImportBytes >> 20));
  if (is_utf16(text))
    throw InvalidImport("the file is UTF-16 text, as Windows PowerShell writes it: save it as UTF-8");

  Report report = importing::read_any_format(importing::plain_text(without_byte_order_mark(text)));
  importing::complete_runtimes(report);
  report.host.maker = trim(host.maker);
  report.host.model = trim(host.model);
  report.created = kUnknownDate;
  report.id = importing::id_from(write_json(report));
  try {
    return read_json(write_json(report));
  } catch (const InvalidReport& error) {
    throw InvalidImport(fmt::format("the file does not fit in a report: {}", error.what()));
  }
}

}  // namespace gpucensus
