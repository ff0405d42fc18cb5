// The OpenCL calls beneath the layer, and queries on top of them.
#pragma once

#include <CL/cl_icd.h>

#include <stdexcept>
#include <string>

namespace gpucensus::layer {

// The next layer, or the loader's way to the driver.
inline cl_icd_dispatch next;

// Why a launch cannot be recorded, in words for the user. The launch itself goes ahead.
class Unrecordable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void require(cl_int code, const char* purpose) {
  if (code != CL_SUCCESS) {
    throw Unrecordable(std::string("the driver gave error ") + std::to_string(code) + " when asked to " +
                       purpose);
  }
}

// Calls a clGet...Info function with its leading arguments.
template <class Value, class Function, class... Leading>
Value query(Function function, Leading... leading) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
  require(function(leading..., sizeof(Value), static_cast<void*>(&value), nullptr), "describe the launch");
  return value;
}

// The same for text, which is empty if the driver has none.
template <class Function, class... Leading>
std::string query_text(Function function, Leading... leading) {
  std::size_t size = 0;
  if (function(leading..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::string text(size, '\0');
  if (function(leading..., size, text.data(), nullptr) != CL_SUCCESS) return {};
  return text.substr(0, text.find('\0'));
}

}  // namespace gpucensus::layer
