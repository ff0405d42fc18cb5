// Why a library yields no device. The cause is decided once, where the failure is first seen.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "probe/backends/failure.hpp"

namespace gpucensus {

enum class LoadCause {
  // These make a runtime `absent`.
  not_installed,
  no_api,     // it loads but exports none of the API, as a graphics driver without OpenCL does
  no_device,  // the subject is the name of the empty platform, if there is one
  stub,       // a library that is only for linking against

  // These make it `unusable`. The first group are the linker's refusals.
  wrong_word_size,
  system_too_old,
  unreadable,
  undefined_symbol,
  missing_dependency,  // the subject is the library that is missing
  namespace_refused,   // Android keeps it, or a dependency, from this process
  linker_refused,      // for any other reason
  missing_call,
  call_failed,
  kernel_module_mismatch,
  kernel_module_unreachable,
  not_enabled,     // the subject is a variable that has to be set
  devices_hidden,  // the subject is a variable that is set
  obstructed,      // the obstacle says what this machine lacks
  too_slow,        // it gave no answer, but the limit was short or the machine was busy

  // These make it `failed`.
  crashed,
  hung,
};

struct LoadFailure {
  LoadCause cause = LoadCause::not_installed;
  std::string detail;  // for people to read
  std::string subject;
  Obstacle obstacle = Obstacle::none;

  RuntimeStatus status() const {
    if (cause <= LoadCause::stub) return RuntimeStatus::absent;
    return cause < LoadCause::crashed ? RuntimeStatus::unusable : RuntimeStatus::failed;
  }
};

class DriverUnavailable : public std::runtime_error {
 public:
  explicit DriverUnavailable(LoadFailure failure)
      : std::runtime_error(failure.detail), failure_(std::move(failure)) {}
  const LoadFailure& failure() const { return failure_; }

 private:
  LoadFailure failure_;
};

}  // namespace gpucensus
