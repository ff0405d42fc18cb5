// The report reader: what it accepts, and how it names each fault.
#include <doctest/doctest.h>

#include <random>

#include "schema/report_json.hpp"

using namespace gpucensus;

namespace {

Report full_report() {
  Device device{.api = Api::opencl, .name = "Mali-G610 r0p0", .vendor = "ARM", .driver = "3.0"};
  device.compute_units = 4;
  device.memory_bytes = UINT64_MAX;
  device.app_loadable = false;
  device.extensions = {{"cl_khr_fp16"}};
  device.properties = {{"FAILED", {}},
                       {"FLAG", true},
                       {"SMALL", std::int64_t{-3}},
                       {"LARGE", std::uint64_t{UINT64_MAX}},
                       {"REAL", 2.0},
                       {"TEXT", std::string("a \"b\"\n")},
                       {"NUMBERS", std::vector<std::uint64_t>{1, UINT64_MAX}},
                       {"NAMES", std::vector<std::string>{"x"}},
                       {"NOTHING", std::vector<std::string>{}}};
  device.results = {{.workload = "median3",
                     .status = Status::ok,
                     .value = 5.5,
                     .unit = "Mpx/s",
                     .metrics = {{"frame_ms", 2}}},
                    {.workload = "from_a_newer_probe", .status = Status::wrong, .timer = Timer::host}};
  device.sustained = Sustained{"fp32", "GFLOP/s", 0.8, {{0, 10, -4.5}, {1, 8, {}}}};
  return {.id = "0f8fad5b-d9cb-469f-a165-70867728950e",
          .created = "2026-01-31T12:00:00Z",
          .source = {"gpucensus", "0.1.0"},
          .host = {.kind = HostKind::board, .model = "Rock 5B"},
          .runtimes = {{Api::opencl, RuntimeStatus::ok, ""}},
          .devices = {device}};
}

std::string edited(std::string_view from, const std::string& to) {
  std::string text = write_json(full_report());
  const std::size_t at = text.find(from);
  REQUIRE(at != std::string::npos);
  return text.replace(at, from.size(), to);
}

std::string fault_of(const std::string& text) {
  try {
    read_json(text);
  } catch (const InvalidReport& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace

TEST_CASE("a written report and each of its parts read back unchanged") {
  const Report report = full_report();
  const Device& device = report.devices[0];
  CHECK(read_json(write_json(report)) == report);
  CHECK(read_json("\xEF\xBB\xBF" + write_json(report, Layout::indented) + "\r\n") == report);
  CHECK(read_json<Device>(write_json(device)) == device);
  CHECK(read_json<Result>(write_json(device.results[0])) == device.results[0]);
  CHECK(read_json<Sustained>(write_json(*device.sustained)) == *device.sustained);
}

TEST_CASE("null means unknown in an optional field and is refused in a required one") {
  CHECK(!read_json(edited(R"("compute_units":4)", R"("compute_units":null)")).devices[0].compute_units);
  CHECK(read_json(edited(R"("ARM")", "null")).devices[0].vendor.empty());
  CHECK(fault_of(edited(R"("Mali-G610 r0p0")", "null")) == "devices[0].name: must be text, not null");
}

TEST_CASE("a fault names its field and its cause") {
  const std::string whole = "devices[0].compute_units: must be a whole number from 0 to 4294967295";
  CHECK(fault_of(edited(R"("compute_units":4)", R"("compute_units":-1)")) == whole);
  CHECK(fault_of(edited(R"("compute_units":4)", R"("compute_units":4294967296)")) == whole);
  CHECK(fault_of(edited(R"("compute_units":4)", R"("compute_units":4.5)")) == whole);
  CHECK(fault_of(edited("5.5", "1e999")) == "devices[0].results[0].value: is too large a number");
  CHECK(fault_of(edited("5.5", "-1")) == "devices[0].results[0].value: must not be negative");
  CHECK(fault_of(edited("5.5", "null")) == "devices[0].results[0].value: is required when the status is ok");
  CHECK(fault_of(edited(R"("wrong")", R"("wrong","value":1)")) ==
        "devices[0].results[1].value: is allowed only when the status is ok");
  CHECK(fault_of(edited(R"("board")", R"("fridge")")) ==
        "host.kind: must be one of unknown, phone, board, computer");
  CHECK(fault_of(edited(R"("maker")", R"("hostname")")) == "host.hostname: is not a field of a report");
  CHECK(fault_of(edited(R"("maker")", R"("model")")) == "host.model: is given twice");
  CHECK(fault_of(edited(R"("FLAG")", R"("FAILED")")) == "devices[0].properties.FAILED: is given twice");
  CHECK(fault_of(edited(R"("tool":"gpucensus",)", "")) == "source.tool: is required");
  CHECK(fault_of(edited(R"(["x"])", R"(["x",1])")) ==
        "devices[0].properties.NAMES[1]: must be text, not a number");
  CHECK(fault_of(edited("0f8fad5b", "0F8FAD5B")) == "id: must be a UUID in lower case");
  CHECK(fault_of(edited("2026-01", "2026-13")).starts_with("created: must be an RFC 3339 time"));
  CHECK(fault_of(edited(R"("format":2)", R"("format":3,"novel":1)")) ==
        "format: is 3, and this version reads up to format 2");
}

TEST_CASE("format 1's words become typed fields, and the report is written back in format 1") {
  Report old = full_report();
  old.format = 1;
  old.devices[0].results = {
      {.workload = "median3", .status = Status::ok, .value = 1, .detail = "timed at --size 64x64"},
      {.workload = "median5", .status = Status::timeout, .detail = "no answer in 2.5 s"},
      {.workload = "fp32", .status = Status::ok, .value = 1, .detail = "shortened: 3 samples"},
      {.workload = "copy", .status = Status::ok, .value = 1}};
  const Report read = read_json(write_json(old));
  const std::vector<Result>& results = read.devices[0].results;
  CHECK(results[0].sizing == SizingKind::chosen);
  CHECK(results[1].sizing == SizingKind::chosen);
  CHECK(results[1].timeout_s == 2.5);
  CHECK(results[2].sizing == SizingKind::shortened);
  CHECK(results[3].sizing == SizingKind::fitted);
  CHECK(write_json(read) == write_json(old));
  CHECK(fault_of(edited(R"("format":2)", R"("format":1)")) ==
        "devices[0].results[0].sizing: is not a field of format 1");
}

TEST_CASE("a check passes with neither a value nor a unit") {
  CHECK(fault_of(edited(R"("value":5.5,"unit":"Mpx/s",)", "")) == "accepted");
}

TEST_CASE("a file that is no report is refused with the cause") {
  const std::string text = write_json(full_report());
  CHECK(fault_of(" \n").starts_with("empty"));
  CHECK(fault_of("$ gpucensus --json\n" + text).find("text above it") != std::string::npos);
  CHECK(fault_of(std::string("\xFF\xFE{\0", 4)).find("UTF-16") != std::string::npos);
  CHECK(fault_of(text + '\0' + "more").find("NUL") != std::string::npos);
  CHECK(fault_of(text.substr(0, 200)).starts_with("not valid JSON at line 1"));
  CHECK(fault_of(edited("ARM", "A\xFFM")).ends_with("ill-formed UTF-8 byte"));
}

TEST_CASE("limits of size, nesting, length and count hold") {
  CHECK(fault_of(std::string(kMaxReportBytes + 1, ' ')) == "larger than the limit of 8388608 bytes");
  CHECK(fault_of(edited("true", std::string(100000, '['))) == "nested more than 16 levels deep");
  std::string name;
  for (std::size_t i = 0; i < kMaxNameLength; ++i) name += "é";
  CHECK(fault_of(edited("ARM", name)) == "accepted");
  CHECK(fault_of(edited("ARM", name + "x")) == "devices[0].vendor: is longer than 256 characters");
  Report report = full_report();
  report.devices.resize(kMaxDevices + 1);
  CHECK(fault_of(write_json(report)) == "devices: has more than 64 items");
}

TEST_CASE("a damaged report is either refused or survives a round trip") {
  const std::string text = write_json(full_report());
  constexpr std::string_view kBytes = "{}[]\",:0-9.enul\\\xC3";
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string damaged = text;
    damaged[random() % damaged.size()] = kBytes[random() % kBytes.size()];
    if (fault_of(damaged) != "accepted") continue;
    ++accepted;
    const Report report = read_json(damaged);
    REQUIRE(read_json(write_json(report)) == report);
  }
  CHECK(accepted > 0);
}
