// What the layer remembers of the program's objects between calls.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "probe/layer/arguments.hpp"
#include "probe/layer/spool.hpp"

namespace gpucensus::layer {

// A value for each handle, for any thread. No driver is called under its lock.
template <class Handle, class Value>
class HandleMap {
 public:
  Value get(Handle handle) {
    const std::lock_guard lock(mutex_);
    const auto found = values_.find(handle);
    return found == values_.end() ? Value() : found->second;
  }
  void change(Handle handle, const auto& edit) {
    const std::lock_guard lock(mutex_);
    edit(values_[handle]);
  }
  void put(Handle handle, const Value& value) {
    change(handle, [&](Value& old) { old = value; });
  }

 private:
  std::mutex mutex_;
  std::map<Handle, Value> values_;
};

struct BuiltSource {
  Unit unit;
  std::string id;
};

struct Watched {
  Spool spool;
  // An entry outlives its object, and is replaced when the driver uses the handle again.
  HandleMap<cl_program, std::shared_ptr<const BuiltSource>> sources;  // null for a binary
  HandleMap<cl_kernel, KernelArguments> arguments;
  std::atomic<int> unset_user_events = 0;
};

// Never destroyed, since a program may call OpenCL while it exits.
inline Watched* watched = nullptr;

// Each puts its functions in the layer's table.
void watch_programs(cl_icd_dispatch& table);
void watch_kernels(cl_icd_dispatch& table);
void watch_launches(cl_icd_dispatch& table);

}  // namespace gpucensus::layer
