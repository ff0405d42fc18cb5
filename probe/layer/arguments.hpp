// Works out what a kernel's arguments are, from the bytes that the program set and the driver's account of
// them.
#pragma once

#include <map>

#include "probe/layer/driver.hpp"
#include "probe/layer/record.hpp"

namespace gpucensus::layer {

// What clSetKernelArg was given.
struct SetArgument {
  std::size_t size_bytes = 0;
  std::vector<unsigned char> value;  // empty for a null pointer
  bool is_svm = false;
};

struct KernelArguments {
  std::map<cl_uint, SetArgument> set;
  bool uses_svm = false;
};

// Fills in the launch's `args` and `memories`, and returns each argument's memory object, or null. Throws
// Unrecordable.
std::vector<cl_mem> describe_arguments(cl_kernel kernel, const KernelArguments& arguments,
                                       RecordedLaunch& launch);

}  // namespace gpucensus::layer
