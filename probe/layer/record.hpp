// What the layer leaves for `gpucensus capture`, in the spool folder that the two share.
#pragma once

#include <nlohmann/json.hpp>

#include "probe/backends/user_kernel.hpp"

namespace gpucensus {

inline constexpr char kSpoolVariable[] = "GPUCENSUS_CAPTURE_SPOOL";

// In the spool.
inline constexpr char kLimitsFile[] = "limits.json";   // a CaptureLimits, from the probe
inline constexpr char kLoadedFile[] = "loaded";        // there once a loader has started the layer
inline constexpr char kLaunchesFolder[] = "launches";  // a folder for each, which sort in order of arrival
inline constexpr char kLeftOutFolder[] = "left-out";   // a LeftOut in each file

// In a launch's folder.
inline constexpr char kLaunchFile[] = "launch.json";  // a RecordedLaunch
inline constexpr char kFinishedFile[] = "finished";   // there if the layer saw the launch end
inline constexpr char kSourceFolder[] = "source";     // kMainSource and its headers, side by side
inline constexpr char kMainSource[] = "program.cl";
inline std::string before_file(std::size_t memory) { return std::to_string(memory) + ".before"; }
inline std::string after_file(std::size_t memory) { return std::to_string(memory) + ".after"; }

// They hold for all the processes of a capture together.
struct CaptureLimits {
  static constexpr std::size_t kMostLaunches = 256;

  std::size_t launches_per_kernel = 8;
  std::size_t size_mib = 1024;       // of all memory, before and after
  std::vector<std::string> kernels;  // the only ones to record, or none for all
};

struct LeftOut {
  std::string name;  // of a kernel or a test
  std::string reason;
};

// An image, or the stretch of a buffer that one argument or several overlapping ones cover.
struct RecordedMemory {
  std::size_t size_bytes = 0;
  ImageLayout image;  // a buffer's has no size

  bool is_image() const { return !image.size.empty(); }
};

struct RecordedArgument {
  enum class Kind { value, memory, local, null, sampler };

  Kind kind = Kind::value;
  std::string type;  // as the source spells it, such as `real*`
  bool writable = false;
  std::size_t memory = 0;  // an index into the launch's memories
  std::size_t offset = 0;  // within that memory
  std::size_t size_bytes = 0;
  std::vector<unsigned char> value;
  Sampler sampler;
};

struct RecordedLaunch {
  std::string device;
  std::string source_id;  // the same for launches with the same source and headers
  std::string options;
  std::string kernel;
  LaunchRange range;
  std::vector<RecordedMemory> memories;
  std::vector<RecordedArgument> args;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaptureLimits, launches_per_kernel, size_mib, kernels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LeftOut, name, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageLayout, type, order, channel, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchRange, global, local, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sampler, normalized, addressing, linear)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecordedMemory, size_bytes, image)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecordedArgument, kind, type, writable, memory, offset, size_bytes, value,
                                   sampler)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecordedLaunch, device, source_id, options, kernel, range, memories, args)

}  // namespace gpucensus
