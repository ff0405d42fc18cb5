// Reads the kernels and their parameters from PTX, since only recent drivers can be asked for them.
#pragma once

#include "probe/backends/user_session.hpp"

namespace gpucensus::cuda {

struct PtxKernel {
  std::string symbol;
  std::vector<Parameter> parameters;
};

// `name` is the kernel's symbol, or its name in C++, as in `filters::blur<3>`. Throws UserMistake if several
// kernels have that name.
std::optional<PtxKernel> find_ptx_kernel(std::string_view ptx, const std::string& name);

}  // namespace gpucensus::cuda
