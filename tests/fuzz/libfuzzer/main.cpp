// libFuzzer's entry point. scripts/fuzz names the target in FUZZ_TARGET.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto run = [] {
    const char* name = std::getenv("FUZZ_TARGET");
    const auto targets = gpucensus::fuzz_targets();
    const auto found =
        std::ranges::find(targets, std::string_view(name ? name : ""), &gpucensus::FuzzTarget::name);
    if (found == targets.end()) std::abort();
    return found->run;
  }();
  run({reinterpret_cast<const char*>(data), size});
  return 0;
}
