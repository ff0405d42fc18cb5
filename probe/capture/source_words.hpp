// The words of OpenCL C that a kernel or a type depends on: enough to tell which number types it works in.
#pragma once

#include <map>
#include <set>
#include <string>

#include "probe/capture/tokens.hpp"

namespace gpucensus {

using Words = std::set<std::string>;

// It follows #if, #include and -D, but expands no macro, so it may name too much.
class SourceWords {
 public:
  // `files` has the main file and its headers by name. `predefined` names the compiler's own macros.
  SourceWords(const std::map<std::string, std::string>& files, const std::string& main_file,
              const std::string& options, const Words& predefined);

  // The name, the words of its definitions, those of theirs, and so on.
  Words reached_from(const std::string& name) const;

  // The same, but every word if the kernel's name is made by a macro.
  Words of_kernel(const std::string& kernel) const;

  bool defines(const std::string& name) const { return definitions_.contains(name); }

  // Whether a #pragma names the extension.
  bool enables(const std::string& extension) const { return pragma_words_.contains(extension); }

 private:
  void read_file(const std::map<std::string, std::string>& files, const std::string& name);
  void define(const Tokens& name_and_body);
  void index_declarations();

  Macros macros_;
  Words files_read_;
  Words pragma_words_;
  Tokens code_;
  std::map<std::string, Words> definitions_;
};

}  // namespace gpucensus
