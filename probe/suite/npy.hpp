// Reads and writes NumPy's .npy files.
#pragma once

#include "probe/suite/array.hpp"

namespace gpucensus {

// Takes versions 1 to 3, in either byte order and either order of axes. Booleans become uint8, and complex
// numbers become floats with a last axis of 2. Throws std::runtime_error with the cause alone.
Array decode_npy(std::string file);

std::string encode_npy(const Array& array);

}  // namespace gpucensus
