// What a workload tells the measuring engine.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "probe/measure/device_array.hpp"
#include "probe/measure/image.hpp"
#include "probe/measure/sizing.hpp"
#include "probe/measure/variants.hpp"

namespace gpucensus {

// A workload at one size, with its input on the device.
struct Problem {
  double work = 0;   // in one launch: bytes, operations, pixels or steps
  std::string size;  // in words
  std::function<void(const Variant&)> launch;
  std::function<void(const Variant&)> verify;  // throws a Failure unless the output is right
  std::vector<DeviceBytes> outputs;            // poisoned before a launch that will be verified
  std::function<void(const Variant&)> reset;   // in place of poisoning the outputs, if set

  // Set where `launch` itself waits for the device. It makes the same waits with next to no work, and its
  // time is left out of the figure. To count the waits as part of the work, make it do nothing.
  std::function<void(const Variant&)> launch_empty;

  // For timing a whole job: the inputs to upload, and the plain C++ reference's time for the same work.
  std::vector<DeviceBytes> inputs;
  std::function<Seconds()> time_reference;

  // For image workloads: the output as a picture.
  std::function<Image()> picture;
};

struct Plan {
  std::vector<Variant> variants;  // the plain shape first
  std::size_t check_amount = 1;   // small and odd: every variant's whole output is compared at this size
  Sizing sizing;
  std::function<Problem(std::size_t amount)> load;
  bool host_timed = false;        // the host's part counts, as in a transfer
  bool has_chosen_size = false;   // the fastest variant is timed at the user's --size
  std::optional<double> ceiling;  // the hardware's limit, in work per second
  std::string note;

  // An everyday job, such as one video frame, to time with its transfers and beside the reference.
  std::function<Problem()> load_job;
  // For image workloads: the problem for any picture.
  std::function<Problem(const Image&)> load_image;
  // Adds figures of the workload's own, given the variant and the amount that were timed.
  std::function<void(const Variant&, std::size_t amount, Result&)> annotate;
};

}  // namespace gpucensus
