// Turns a kernel file into what a compiler takes, and reads the shapes that it declares.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "probe/backends/backend.hpp"
#include "schema/embedded.hpp"

namespace gpucensus {

// Every kernel file and kernel header, and both preludes.
std::span<const EmbeddedFile> kernel_files();

// The API's prelude, then NAME.cl, with each `#include "file"` replaced by that file.
std::string assemble_source(std::span<const EmbeddedFile> files, Api api, std::string_view name);

// The shapes of the lines that start with `SHAPE(x, y)` or `KERNEL void shape_x_y(`, in order. Each is an
// entry point `shape_x_y`, unless an #if leaves it out.
std::vector<Extent> declared_shapes(std::string_view source);

// The source without the `SHAPE` lines of any other shapes.
std::string with_shapes(const std::string& source, std::span<const Extent> shapes);

}  // namespace gpucensus
