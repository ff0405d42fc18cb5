// The real driver behind the fake OpenCL library.
#pragma once

#include <CL/cl_icd.h>

namespace fake {

// Every object of an ICD starts with a pointer to the table of its entry points.
inline const cl_icd_dispatch& real(const void* object) {
  return **static_cast<const cl_icd_dispatch* const*>(object);
}

// Answers an OpenCL query with these bytes.
[[gnu::visibility("hidden")]] cl_int answer(const void* bytes, size_t count, size_t room, void* to,
                                            size_t* needed);

}  // namespace fake
