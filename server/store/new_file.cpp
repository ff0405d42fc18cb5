// Creates, syncs and renames a new file.
#include "server/store/new_file.hpp"

#include <fcntl.h>

#include <filesystem>

#include "server/crypto.hpp"
#include "server/store/error.hpp"

namespace gpucensus::store {

NewFile::NewFile(std::string path, mode_t permissions)
    : path_(std::move(path)), temporary_path_(path_ + ".partial-" + random_secret().substr(0, 8)) {
  if (std::filesystem::exists(path_))
    throw Error(Error::Kind::other, path_ + " exists already: choose a new name");
  file_ = Descriptor(open(temporary_path_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, permissions));
  if (file_.get() < 0) throw write_error(path_, errno);
}

NewFile::~NewFile() { unlink(temporary_path_.c_str()); }

void NewFile::finish() {
  const Descriptor folder(open(std::filesystem::absolute(path_).parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  if (fsync(file_.get()) != 0 || rename(temporary_path_.c_str(), path_.c_str()) != 0)
    throw write_error(path_, errno);
  // A folder that may be written but not read cannot be synced.
  if (folder.get() >= 0 && fsync(folder.get()) != 0) throw write_error(path_, errno);
}

}  // namespace gpucensus::store
