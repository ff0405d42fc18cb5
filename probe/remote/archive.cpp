// Runs this machine's tar. Android has one too, since version 6.
#include "probe/remote/archive.hpp"

#include <fstream>

#include "probe/files/files.hpp"
#include "probe/remote/link.hpp"

namespace gpucensus {
namespace {

namespace fs = std::filesystem;

void run_tar(const Invocation& invocation) {
  const Finished tar = run_program(invocation);
  if (tar.code == Finished::kNotFound)
    throw std::runtime_error("tar is not on the PATH, and suites travel with it");
  if (tar.code != 0) throw std::runtime_error("tar failed: " + error_text(tar));
}

}  // namespace

void pack_suite(const CheckedSuite& checked, const fs::path& archive) {
  std::string names = "./" + checked.path.filename().string() + '\0';
  for (const std::string& file : checked.files) names += "./" + file + '\0';
  const TemporaryFolder scratch;
  write_file(scratch.path() / "names", names);
  run_tar({{"tar", "-chf", fs::absolute(archive), "-C", fs::absolute(checked.path).parent_path(), "--null",
            "-T", "-"},
           scratch.path() / "names"});
}

void unpack_kept(const fs::path& file, std::size_t offset, const fs::path& folder) {
  const TemporaryFolder scratch;
  const fs::path archive = scratch.path() / "kept.tar";
  const fs::path unpacked = scratch.path() / "kept";
  std::ifstream whole(file, std::ios::binary);
  whole.seekg(static_cast<std::streamoff>(offset));
  std::ofstream(archive, std::ios::binary) << whole.rdbuf();
  fs::create_directory(unpacked);
  run_tar({{"tar", "-xof", archive, "-C", unpacked}});
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(unpacked)) {
    const fs::path name = entry.path().lexically_relative(unpacked);
    if (!fs::is_regular_file(entry.symlink_status()) || !name.parent_path().string().starts_with("device") ||
        (name.extension() != ".npy" && name.extension() != ".log"))
      continue;
    fs::create_directories(folder / name.parent_path());
    fs::copy_file(entry.path(), folder / name, fs::copy_options::overwrite_existing);
  }
}

}  // namespace gpucensus
