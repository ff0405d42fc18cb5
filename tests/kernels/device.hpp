// The device that this run of the kernel tests is for, and the inputs that they share.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <iostream>

#include "probe/files/files.hpp"
#include "probe/files/picture.hpp"
#include "probe/measure/measure.hpp"
#include "probe/workloads/plans.hpp"
#include "tests/kernels/open_device.hpp"

namespace gpucensus {

// GPUCENSUS_TEST_DEVICE names its kind. Where there is none, CTest shows the run as skipped.
inline const OpenDevice& test_device() {
  constexpr int kSkipped = 77;
  static const OpenDevice device = [] {
    const std::string kind = environment("GPUCENSUS_TEST_DEVICE");
    const std::optional<OpenDevice> found = open_device(kind.empty() ? "opencl-cpu" : kind);
    if (found) return *found;
    std::cout << "skipped: this machine has no " << kind << " device"
              << std::endl;  // NOLINT(performance-avoid-endl)
    std::_Exit(kSkipped);
  }();
  return device;
}

inline const Image& photograph() {
  static const Image image =
      decode_picture(read_file(GPUCENSUS_SOURCE_DIR "/tests/kernels/data/camera.png", kLargestPictureFile))
          .image;
  return image;
}

// Cut down, or repeated, to any size.
inline Image photograph(Extent size) {
  return {size, photograph().size(), {photograph().tile_pixels().begin(), photograph().tile_pixels().end()}};
}

inline Plan plan_named(Workbench& bench, std::string_view name) {
  return plan_for(*find_workload(name), bench);
}

inline void check_variants(Workbench& bench, const Plan& plan, const Problem& problem) {
  REQUIRE_FALSE(plan.variants.empty());
  for (const Variant& variant : plan.variants) CHECK_NOTHROW(check(bench, problem, variant));
}

// Calls `use` with the plan of each workload that the device supports.
inline void for_each_plan(Workbench& bench, const std::function<void(const Plan&)>& use) {
  for (const WorkloadInfo& workload : kWorkloads) {
    const std::string name(workload.name);
    CAPTURE(name);
    try {
      use(plan_for(workload, bench));
    } catch (const Failure& failure) {
      const std::string detail = failure.what();
      CHECK_MESSAGE(failure.status() == Status::unsupported, detail);
    }
  }
}

// The kernel files, with one piece of one of them replaced.
class EditedKernels {
 public:
  EditedKernels(std::string_view file, std::string_view piece, std::string_view replacement)
      : text_(find_embedded(kernel_files(), file).value()) {
    REQUIRE(text_.find(piece) != std::string::npos);
    text_.replace(text_.find(piece), piece.size(), replacement);
    files_.push_back({file, text_});
    files_.insert(files_.end(), kernel_files().begin(), kernel_files().end());
    setenv("GPUCENSUS_NVRTC", "1", 1);  // the embedded modules are of the true source
  }
  EditedKernels(const EditedKernels&) = delete;
  EditedKernels& operator=(const EditedKernels&) = delete;
  ~EditedKernels() { unsetenv("GPUCENSUS_NVRTC"); }

  Settings settings() const { return {.files = files_}; }

 private:
  std::string text_;
  std::vector<EmbeddedFile> files_;
};

}  // namespace gpucensus
