// Runs the fuzz targets without a fuzzer: on corpus/, which keeps what the fuzzers found, and on seeded
// damage to it.
#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <vector>

#include "tests/fuzz/targets.hpp"

using namespace gpucensus;

namespace {

std::vector<std::string> inputs_for(const FuzzTarget& target) {
  const std::filesystem::path tests = GPUCENSUS_SOURCE_DIR "/tests";
  std::vector folders{tests / "fuzz/corpus" / target.name};
  if (target.name == "import") folders.push_back(tests / "schema/samples");
  std::vector<std::string> inputs;
  for (const auto& folder : folders) {
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      inputs.push_back((std::ostringstream() << std::ifstream(file.path()).rdbuf()).str());
    }
  }
  std::ranges::sort(inputs);
  return inputs;
}

// Changes a byte, drops a piece or repeats one.
std::string damaged(std::string text, std::mt19937& random) {
  for (auto edits = random() % 3 + 1; edits > 0 && !text.empty(); --edits) {
    const std::size_t at = random() % text.size();
    const std::size_t length = random() % 40;
    switch (random() % 3) {
      case 0:
        text[at] = static_cast<char>(random());
        break;
      case 1:
        text.erase(at, length);
        break;
      default:
        text.insert(random() % text.size(), text.substr(at, length));
    }
  }
  return text;
}

}  // namespace

TEST_CASE("each reader accepts or refuses the corpus, and damaged copies of it, and keeps its promises") {
  std::mt19937 random(1);
  for (const FuzzTarget& target : fuzz_targets()) {
    const std::vector<std::string> inputs = inputs_for(target);
    REQUIRE(std::ranges::count_if(inputs, target.run) > 0);
    int accepted = 0;
    constexpr int kRounds = 2000;
    for (int round = 0; round < kRounds; ++round) {
      const std::string input = damaged(inputs[random() % inputs.size()], random);
      CAPTURE(input);
      REQUIRE_NOTHROW(accepted += target.run(input) ? 1 : 0);
    }
    CHECK(accepted > 0);
    CHECK(accepted < kRounds);
  }
}
