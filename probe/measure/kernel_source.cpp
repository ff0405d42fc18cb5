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

}  // namespace

std::string assemble_source(std::span<const EmbeddedFile> files, Api api, std::string_view name) {
  std::string source;
  append_file(files, std::string(name_of(api)) + "_prelude.h", source);
  append_file(files, std::string(name) + ".cl", source);
  return source;
}

std::vector<Extent> declared_shapes(std::string_view source) {
  constexpr std::string_view kStart = "\nSHAPE(";
  std::vector<Extent> shapes;
  for (std::size_t at = source.find(kStart); at != std::string_view::npos; at = source.find(kStart, at + 1)) {
    std::istringstream numbers{std::string(source.substr(at + kStart.size(), source.find(')', at) - at))};
    Extent shape;
    char comma = 0;
    if (numbers >> shape.x >> comma >> shape.y && std::ranges::count(shapes, shape) == 0)
      shapes.push_back(shape);
  }
  return shapes;
}

}  // namespace gpucensus
