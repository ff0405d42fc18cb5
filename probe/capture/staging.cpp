// Stores files under their hashes until they are published.
#include "probe/capture/staging.hpp"

#include <fmt/core.h>

#include <map>

#include "probe/files/files.hpp"
#include "probe/layer/record.hpp"
#include "probe/suite/npy.hpp"

namespace gpucensus {

namespace fs = std::filesystem;

Staging::Staging(fs::path folder) : folder_(std::move(folder)) { fs::create_directories(folder_); }

std::string Staging::add_array(const Array& array) {
  const std::string file = encode_npy(array);
  std::string name = fmt::format("{:x}-{}.npy", std::hash<std::string>()(file), file.size());
  if (!fs::exists(folder_ / name)) write_file(folder_ / name, file);
  return name;
}

Array Staging::read_array(const std::string& name) const {
  return decode_npy(read_file(folder_ / name, 2 * kMaxTestBytes));
}

std::string Staging::add_source(const fs::path& source_folder, const std::string& source_id) {
  if (!fs::exists(folder_ / source_id)) fs::rename(source_folder, folder_ / source_id);
  return fs::path(source_id) / kMainSource;
}

void Staging::publish(Suite suite, const fs::path& destination) const {
  std::map<fs::path, fs::path> moved;
  const auto move_once = [&](const fs::path& staged, const fs::path& name) {
    if (moved.emplace(staged, name).second) {
      fs::create_directories(destination / name.parent_path());
      fs::rename(folder_ / staged, destination / name);
    }
    return moved.at(staged);
  };
  for (SuiteTest& test : suite.tests) {
    test.source = move_once(fs::path(test.source).parent_path(), "source/" + test.name) / kMainSource;
    for (std::size_t i = 0; i < test.args.size(); ++i) {
      auto* memory = std::get_if<MemoryArgument>(&test.args[i]);
      if (memory == nullptr) continue;
      const std::string stem = fmt::format("data/{}.{}", test.name, i);
      if (!memory->in.empty()) memory->in = move_once(memory->in, stem + ".in.npy");
      if (!memory->out.empty()) memory->out = move_once(memory->out, stem + ".out.npy");
      if (!memory->ignore.empty()) memory->ignore = move_once(memory->ignore, stem + ".ignore.npy");
    }
  }
  write_file(destination / "suite.json", suite_text(suite));
}

}  // namespace gpucensus
