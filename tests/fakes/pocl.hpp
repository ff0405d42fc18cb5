// The real driver behind the fake OpenCL library.
#pragma once

#include <CL/cl_icd.h>

#pragma GCC visibility push(hidden)
namespace fake {

const cl_icd_dispatch& pocl();

// Answers an OpenCL query with these bytes.
cl_int answer(const void* bytes, size_t count, size_t room, void* to, size_t* needed);

}  // namespace fake
#pragma GCC visibility pop
