// A file that appears under its name only when it is complete, so a failed command can simply be run again.
#pragma once

#include <sys/types.h>

#include <string>

#include "server/descriptor.hpp"

namespace gpucensus::store {

class NewFile {
 public:
  // Creates an empty file beside `path`. Throws Error if `path` exists.
  NewFile(std::string path, mode_t permissions);
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;
  // Removes the file unless it was finished.
  ~NewFile();

  // Where to write the contents.
  const std::string& temporary_path() const { return temporary_path_; }

  // Waits until the disk has the contents, and gives the file its name.
  void finish();

 private:
  std::string path_;
  std::string temporary_path_;
  Descriptor file_;
};

}  // namespace gpucensus::store
