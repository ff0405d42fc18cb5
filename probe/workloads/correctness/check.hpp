// What the correctness checks share. A check runs its kernels once and compares the output; it times nothing.
#pragma once

#include <functional>
#include <string>

#include "probe/measure/device_array.hpp"
#include "probe/measure/variants.hpp"

namespace gpucensus {

// Is called once. Throws a Failure unless the device behaved as its API promises. May add metrics and a note
// to the result.
using Check = std::function<void(Result&)>;

// One kernel of a program, with groups of that many items or, where the device needs it, fewer.
// `group_items` is a power of two.
Variant entry_point(Workbench& bench, Program& program, const std::string& name,
                    std::size_t group_items = 64);

// Builds NAME.cl whole, once for each `define`.
Program& check_program(Workbench& bench, const std::string& name, const std::string& define = {});

// Launches that many items along a line, and waits for them.
void run_items(Workbench& bench, const Variant& kernel, std::size_t items, Arguments arguments);

// An array for a kernel to fill, holding bytes that no check expects.
template <class T>
DeviceArray<T> poisoned_array(Workbench& bench, std::size_t count) {
  const DeviceArray<T> array(bench, count);
  array.poison();
  return array;
}

template <class T>
std::vector<T> read_all(const DeviceArray<T>& array) {
  return array.read({0, array.size()});
}

// The number that a half-precision float with these bits stands for.
float half_value(std::uint16_t bits);

}  // namespace gpucensus
