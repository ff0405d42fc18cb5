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
    std::string kind = environment("GPUCENSUS_TEST_DEVICE");
    if (kind.empty()) kind = "opencl-cpu";
    const std::optional<OpenDevice> found = open_device(kind);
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

// Whether the device's own properties say that it lacks what the workload needs.
inline bool lacks_feature(const Device& device, std::string_view workload) {
  const Limits limits = limits_of(device);
  if (workload == "fp16") return !limits.advertises_fp16;
  if (workload == "fp64") return !limits.advertises_fp64;
  if (workload == "image_read" || workload == "image_formats") return !limits.texture;
  return workload == "subgroups" && !limits.promises.subgroups;
}

// The one fault that a driver in these tests is known to have. docs/workloads.md describes it.
inline bool is_known_bug(const Device& device, std::string_view detail) {
  return device.driver.starts_with("3.1") && detail.starts_with("R half: a channel written") &&
         detail.ends_with("right: RGBA 8-bit, R 8-bit, RGBA half, RGBA float, R float");
}

// Calls `use` with each workload that has a figure, or with each that has none. Every failure fails the test,
// except `unsupported` on a device that lacks the feature, and a known bug.
inline void for_each_workload(bool has_figure, const std::function<void(const WorkloadInfo&)>& use) {
  for (const WorkloadInfo& workload : kWorkloads) {
    if ((workload.unit != Unit::none) != has_figure) continue;
    const std::string name(workload.name);
    CAPTURE(name);
    try {
      use(workload);
    } catch (const Failure& failure) {
      const std::string detail = failure.what();
      const Device& device = test_device().device();
      const bool is_excused = failure.status() == Status::unsupported ? lacks_feature(device, name)
                                                                      : is_known_bug(device, detail);
      CHECK_MESSAGE(is_excused, detail);
    }
  }
}

inline void for_each_plan(Workbench& bench, const std::function<void(const Plan&)>& use) {
  for_each_workload(true, [&](const WorkloadInfo& workload) {
    const Plan plan = plan_for(workload, bench);
    for (const std::string& loss : bench.build_record(std::string(workload.name)).losses()) FAIL_CHECK(loss);
    use(plan);
  });
}

inline void run_checks(Workbench& bench) {
  for_each_workload(false, [&](const WorkloadInfo& workload) {
    CHECK(run_workload(bench, workload).status == Status::ok);
  });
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
