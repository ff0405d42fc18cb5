// A program's source with copies of the headers that it includes, so that it builds anywhere.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace gpucensus::layer {

using Texts = std::map<std::string, std::string>;  // by file name

// What one call of clBuildProgram or clCompileProgram was given.
struct Unit {
  std::string options;  // without -I
  std::string text;     // its #include lines name the keys of `headers`
  Texts headers;        // and so do theirs
};

// Reads the headers now, since the program may remove them or change its folder before it launches a kernel.
Unit gather_unit(const std::string& source, const std::string& options, const Texts& embedded_headers);

// One unit that stands for several linked ones.
Unit join_units(const std::vector<Unit>& units, const std::string& link_options);

}  // namespace gpucensus::layer
