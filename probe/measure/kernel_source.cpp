// Inlines a kernel file's includes and scans it for shapes.
#include "probe/measure/kernel_source.hpp"

#include <algorithm>
#include <sstream>

namespace gpucensus {
namespace {

void append_file(std::span<const EmbeddedFile> files, const std::string& name, std::string& source) {
  constexpr std::string_view kInclude = "#include \"";
  std::istringstream lines{std::string(find_embedded(files, name).value())};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(kInclude)) {
      append_file(files, line.substr(kInclude.size(), line.rfind('"') - kInclude.size()), source);
    } else {
      source.append(line).push_back('\n');
    }
  }
}

// Reads the two numbers that follow `start`, with one character between them.
std::optional<Extent> shape_after(std::string_view start, const std::string& line) {
  if (!line.starts_with(start)) return std::nullopt;
  std::istringstream numbers(line.substr(start.size()));
  Extent shape;
  char separator = 0;
  return numbers >> shape.x >> separator >> shape.y ? std::optional(shape) : std::nullopt;
}

}  // namespace

std::string assemble_source(std::span<const EmbeddedFile> files, Api api, std::string_view name) {
  std::string source;
  append_file(files, std::string(name_of(api)) + "_prelude.h", source);
  append_file(files, std::string(name) + ".cl", source);
  return source;
}

std::vector<Extent> declared_shapes(std::string_view source) {
  std::vector<Extent> shapes;
  std::istringstream lines{std::string(source)};
  for (std::string line; std::getline(lines, line);) {
    for (const std::string_view start : {"SHAPE(", "KERNEL void shape_"}) {
      const std::optional<Extent> shape = shape_after(start, line);
      if (shape && std::ranges::count(shapes, *shape) == 0) shapes.push_back(*shape);
    }
  }
  return shapes;
}

std::string with_shapes(const std::string& source, std::span<const Extent> shapes) {
  std::string kept;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    const std::optional<Extent> shape = shape_after("SHAPE(", line);
    if (!shape || std::ranges::count(shapes, *shape) != 0) kept.append(line);
    kept.push_back('\n');
  }
  return kept;
}

}  // namespace gpucensus
