// Times each filter beside its textbook kernel, on one 1920x1080 frame and the first OpenCL device.
// Both outputs are checked. Ours has the variant that a survey chooses, and the textbook its best group size.
#include <fmt/core.h>

#include <iostream>

#include "probe/files/files.hpp"
#include "probe/workloads/filters/image_plan.hpp"
#include "probe/workloads/plans.hpp"
#include "tests/kernels/open_device.hpp"

namespace gpucensus {
namespace {

double textbook_rate(Workbench& bench, const std::string& name, const Problem& frame) {
  constexpr std::size_t kHistogramGroupsPerUnit = 8;
  const Extent shape{1, name == "histogram" ? kHistogramGroupsPerUnit : 1};
  double best = 0;
  for (const std::size_t group : {64, 192}) {
    const Variant variant = sibling(
        {.form = "textbook", .program = &bench.program("textbook"), .shape = shape, .group = {group}}, name);
    check(bench, frame, variant);
    best = std::max(best, side_rate(bench, frame, variant));
  }
  return best;
}

void run() {
  const std::optional<OpenDevice> device = open_device("opencl");
  if (!device) throw std::runtime_error("there is no OpenCL device");
  const std::string textbook = read_file(GPUCENSUS_TEXTBOOK, std::size_t{1} << 20);
  std::vector<EmbeddedFile> files(kernel_files().begin(), kernel_files().end());
  files.push_back({"textbook.cl", textbook});
  Workbench bench = device->bench({.files = files});

  fmt::print("{}, driver {}\n", device->device().name, device->device().driver);
  fmt::print("{:11} {:>9} {:>9} {:>7}\n", "Mpx/s", "ours", "textbook", "ratio");
  for (const WorkloadInfo& workload : kWorkloads) {
    if (workload.group != Group::filters) continue;
    const Plan plan = plan_for(workload, bench);
    const Variant variant = tune(bench, plan).variant;
    const Problem frame = plan.load_job();
    const double ours = side_rate(bench, frame, variant);
    const double theirs = textbook_rate(bench, std::string(workload.name), frame);
    fmt::print("{:11} {:9.0f} {:9.0f} {:7.1f}  {}\n", workload.name, ours / 1e6, theirs / 1e6, ours / theirs,
               variant.name());
  }
}

}  // namespace
}  // namespace gpucensus

int main() {
  try {
    gpucensus::run();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
