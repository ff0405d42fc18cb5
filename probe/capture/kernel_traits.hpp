// What a kernel's source says about its numbers.
#pragma once

#include "probe/capture/source_words.hpp"
#include "probe/suite/array.hpp"

namespace gpucensus {

// A parameter's type, or what it points to.
struct DeclaredType {
  std::set<ElementType> elements;  // several for a mixed struct, and none if it is unknown
  std::size_t lanes = 0;           // 1 for a scalar, a vector's length, or 0 for anything else
};

class KernelTraits {
 public:
  KernelTraits(const std::map<std::string, std::string>& files, const std::string& options,
               const std::string& kernel);

  // Follows typedefs and macros, as from `real4*` to float.
  DeclaredType declared(const std::string& type_name) const;

  bool uses(ElementType type) const { return types_.contains(type); }
  bool uses_floats() const { return uses_floats_; }
  // It uses functions or options whose accuracy OpenCL leaves to the driver.
  bool is_approximate() const { return is_approximate_; }
  bool filters_images() const { return words_.contains("CLK_FILTER_LINEAR"); }
  // The extensions for doubles and halves that it cannot be built without.
  const std::vector<std::string>& extensions() const { return extensions_; }

 private:
  SourceWords source_;
  Words words_;
  std::set<ElementType> types_;
  bool uses_floats_;
  bool is_approximate_;
  std::vector<std::string> extensions_;
};

}  // namespace gpucensus
