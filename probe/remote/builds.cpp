// Seeks a cross-built probe beside this one and in the source tree's build folders.
#include "probe/remote/builds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "probe/host/host.hpp"

namespace gpucensus {
namespace {

std::string own_target() {
#ifdef __ANDROID__
  return sizeof(void*) == 8 ? "android-arm64-v8a" : "android-armeabi-v7a";
#else
  return linux_target(build_architecture(), sizeof(void*) == 4);
#endif
}

}  // namespace

std::string linux_target(std::string_view machine, bool is_32_bit) {
  if (machine == "armv7l" || machine == "armv8l" || (machine == "aarch64" && is_32_bit)) return "armv7-linux";
  return fmt::format("{}-linux", machine == "x86_64" && is_32_bit ? "i686" : machine);
}

std::string find_build(const std::string& target) {
  constexpr std::string_view kPresets[] = {"aarch64-linux", "armv7-linux", "android-arm64-v8a",
                                           "android-armeabi-v7a"};
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe");
  const std::filesystem::path beside = self.parent_path() / ("gpucensus-" + target);
  const bool has_preset = std::ranges::count(kPresets, target) != 0;
  if (has_preset) {
    const auto built = self.parent_path().parent_path().parent_path() / ("build-" + target) / "bin/gpucensus";
    for (const std::filesystem::path& path : {beside, built}) {
      if (std::filesystem::is_regular_file(path)) return path;
    }
  }
  if (target == own_target()) return self;
  if (!has_preset) {
    throw std::runtime_error(fmt::format(
        "it needs a probe for {}, which has no preset. Build one for it, and name it with --binary", target));
  }
  throw std::runtime_error(
      fmt::format("it needs the probe for {0}. Build that in the source folder:\n"
                  "  scripts/build --target {0}\n"
                  "or save one as {1}, or name one with --binary",
                  target, beside.string()));
}

}  // namespace gpucensus
