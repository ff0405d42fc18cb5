// Chooses the files to write, and saves the outputs of each test that gave the same ones twice.
#include "probe/suite/recording.hpp"

#include <fmt/core.h>

#include "probe/files/files.hpp"
#include "probe/suite/folder.hpp"
#include "probe/suite/mismatch.hpp"
#include "probe/suite/npy.hpp"

namespace gpucensus {
namespace {

namespace fs = std::filesystem;

// An `out` that is also one of the test's inputs says that the kernel leaves it as it is.
bool is_input_of(const SuiteTest& test, const fs::path& file) {
  return std::ranges::any_of(test.args, [&](const TestArgument& argument) {
    const auto* memory = std::get_if<MemoryArgument>(&argument);
    return memory != nullptr && fs::path(memory->in).lexically_normal() == file.lexically_normal();
  });
}

std::vector<fs::path> files_to_write(const fs::path& folder, const SuiteTest& test, bool replace) {
  std::vector<fs::path> files;
  for (std::size_t i = 0; i < test.args.size(); ++i) {
    const auto* memory = std::get_if<MemoryArgument>(&test.args[i]);
    if (memory == nullptr || memory->out.empty() || is_input_of(test, memory->out)) continue;
    try {
      if (!memory->out.ends_with(".npy")) throw std::runtime_error("a file to record must end in .npy");
      const fs::path file = path_within(folder, memory->out);
      if (replace || !fs::exists(file)) files.push_back(file);
    } catch (const std::runtime_error& error) {
      throw InvalidSuite(test, fmt::format("args[{}].out: {}", i, error.what()));
    }
  }
  return files;
}

// Throws InvalidSuite if the test would fail on a file that an earlier test has just written.
void require_agreement(const SuiteTest& test, std::size_t index, const Array& given, const fs::path& file) {
  const auto& argument = std::get<MemoryArgument>(test.args.at(index));
  if (!argument.ignore.empty()) return;
  const Array recorded{given.type, given.shape, decode_npy(read_file(file, 2 * kMaxTestBytes)).bytes};
  if (recorded.bytes.size() == given.bytes.size() &&
      find_mismatches(given, recorded, argument.tolerance.value_or(default_tolerance(recorded))).count == 0)
    return;
  throw InvalidSuite(test, fmt::format("args[{}].out: an earlier test recorded another output as '{}'", index,
                                       argument.out));
}

}  // namespace

Recording::Recording(Suite suite, bool replace) : suite_(std::move(suite)) {
  std::erase_if(suite_.tests, [&](const SuiteTest& test) {
    const std::vector<fs::path> files = files_to_write(suite_.folder, test, replace);
    wanted_.insert(files.begin(), files.end());
    return files.empty();
  });
}

void Recording::run(ReplayOptions options, const OnRecorded& on_recorded) const {
  options.mode = TestMode::record;
  std::set<fs::path> unwritten = wanted_;
  replay_suite(suite_, options, [&](const Device& device, const SuiteTest& test, const TestOutcome& outcome) {
    if (!outcome.mistake.empty()) throw InvalidSuite(outcome.mistake);
    std::vector<std::string> written;
    for (const auto& [index, array] : outcome.outputs) {
      const std::string& name = std::get<MemoryArgument>(test.args.at(index)).out;
      const fs::path file = path_within(suite_.folder, name);
      if (outcome.result.status != Status::ok || !wanted_.contains(file)) continue;
      if (unwritten.erase(file) == 0) {
        require_agreement(test, index, array, file);
        continue;
      }
      fs::create_directories(file.parent_path());
      write_file(file, encode_npy(array));
      written.push_back(name);
    }
    on_recorded(device, outcome, written);
  });
}

}  // namespace gpucensus
