// Loads each test once, to find its mistakes and its digest before any device is used.
#include "probe/suite/checked_suite.hpp"

#include "probe/suite/digest.hpp"

namespace gpucensus {

CheckedSuite check_suite(const std::string& path) {
  CheckedSuite checked{path, read_suite(path)};
  checked.listing.name = checked.suite.name;
  for (const SuiteTest& test : checked.suite.tests) {
    LoadedTest loaded = load_test(checked.suite, test, TestMode::timed);
    checked.listing.tests.push_back({test.name, digest_of(loaded), !test.kernel.empty()});
    checked.files.merge(loaded.files);
  }
  return checked;
}

}  // namespace gpucensus
