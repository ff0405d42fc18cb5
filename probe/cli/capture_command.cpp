// `capture`: a suite from the kernels that a running OpenCL program launches.
#include <fmt/format.h>

#include "probe/capture/capture.hpp"
#include "probe/cli/command.hpp"
#include "probe/cli/terminal.hpp"
#include "probe/host/root.hpp"
#include "schema/suite.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

Option limit_option(const std::string& name, const std::string& help, std::size_t& limit, std::size_t most) {
  return {name, "N", fmt::format("{} (default: {})", help, limit),
          [&limit, name, most](const std::string& text) {
            const std::uint64_t number = parse_integer(text).value_or(0);
            if (number == 0 || number > most)
              throw UsageError(fmt::format("{} takes a number from 1 to {}; not '{}'", name, most, text));
            limit = static_cast<std::size_t>(number);
          }};
}

std::string compared_outputs(const SuiteTest& test) {
  std::vector<std::string> outputs;
  for (std::size_t i = 0; i < test.args.size(); ++i) {
    const auto* memory = std::get_if<MemoryArgument>(&test.args[i]);
    if (memory == nullptr || memory->out.empty() || memory->out == memory->in) continue;
    const auto [atol, rtol] = *memory->tolerance;
    std::string text = fmt::format("args[{}] {}", i, element_info(*memory->dtype).numpy_name);
    if (atol != 0) text += fmt::format(" atol {}", atol);
    if (rtol != 0) text += fmt::format(" rtol {}", rtol);
    outputs.push_back(atol == 0 && rtol == 0 ? text + " exact" : text);
  }
  return fmt::format("{}", fmt::join(outputs, ", "));
}

std::string why_no_test(const ProgramRecord& recording, const CaptureRequest& request) {
  if (!recording.layer_loaded) {
    return "the layer was never loaded. Either the program used no OpenCL, or its libOpenCL takes no layers, "
           "as "
           "is so for ocl-icd before 2.3 and for some that come with a vendor's toolkit. To run it on the "
           "system's "
           "loader, put `env LD_PRELOAD=/path/to/libOpenCL.so.1` before it";
  }
  if (!recording.left_out.empty()) return "every launch was left out";
  if (!request.limits.kernels.empty()) return "the program launched no kernel that --kernel names";
  return "the program loaded OpenCL, but launched no kernel. OpenCV, for one, uses a CPU device only with "
         "OPENCV_OPENCL_DEVICE=:CPU";
}

// Standard output is the program's, so all of this goes to standard error.
int capture_suite(CaptureRequest request) {
  if (request.words.empty())
    throw UsageError("name the program: gpucensus capture -o DIR -- PROGRAM [ARG]...");
  if (request.folder.empty()) throw UsageError("--output needs a folder's name");
  if (request.suite_name.empty()) request.suite_name = as_suite_name(file_name(request.words[0]));
  Captured captured = capture(request, [&](const ProgramRecord& recording) {
    if (!recording.failure.empty()) print_error(request.words[0] + ' ' + recording.failure);
    if (!recording.launches.empty())
      print_error(fmt::format("distinct launches recorded: {}. Replaying them", recording.launches.size()));
  });

  std::vector<Row> rows;
  rows.reserve(captured.tests.size());
  for (const SuiteTest& test : captured.tests)
    rows.push_back(
        {{test.name}, {fmt::format("{}", fmt::join(test.range.global, "x"))}, {compared_outputs(test)}});
  std::fputs(format_table(rows, Palette(stderr)).c_str(), stderr);
  std::ranges::stable_sort(captured.recording.left_out, {}, &LeftOut::name);
  for (const LeftOut& one : captured.recording.left_out)
    print_error(fmt::format("left out {}: {}", one.name, one.reason));
  if (captured.tests.empty())
    throw std::runtime_error("no suite was written: " + why_no_test(captured.recording, request));

  print_error(
      fmt::format("wrote {0} with {1} test{2}. Check the types and tolerances, and then run\n"
                  "  gpucensus --suite {0}",
                  (request.folder / "suite.json").string(), rows.size(), rows.size() == 1 ? "" : "s"));
  return captured.recording.failure.empty() ? 0 : 1;
}

}  // namespace

Command capture_command() {
  constexpr std::size_t kMostMiB = std::size_t{1} << 20;
  const auto request = std::make_shared<CaptureRequest>();
  const auto take_name = [=](const std::string& name) {
    if (!is_suite_name(name)) {
      throw UsageError(fmt::format(
          "--name takes up to {} letters, digits, _ and -, beginning with a letter or _; not '{}'",
          kMaxSuiteName, name));
    }
    request->suite_name = name;
  };
  CaptureLimits& limits = request->limits;
  return {
      "capture",
      "Write a suite from the kernels that an OpenCL program launches",
      {{"-- PROGRAM [ARG]...", "", "the program to run", append(request->words), Count::rest},
       {"-o,--output", "DIR", "A new or empty folder for the suite", store(request->folder), Count::required},
       {"--name", "SUITE", "The suite's name (default: the program's)", take_name},
       {"--kernel", "NAME", "Capture only this kernel; may be repeated", append(limits.kernels), Count::any},
       limit_option("--per-kernel", "The most launches to keep of one kernel", limits.launches_per_kernel,
                    CaptureLimits::kMostLaunches),
       limit_option("--max-mib", "The most memory to record, before and after", limits.size_mib, kMostMiB)},
      [=] { return capture_suite(*request); }};
}

}  // namespace gpucensus
