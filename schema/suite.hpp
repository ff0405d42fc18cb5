// A suite of the user's own tests, as far as reports and registries know it: by names and digests alone.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace gpucensus {

inline constexpr std::size_t kMaxSuiteTests = 512;
inline constexpr std::size_t kMaxSuiteName = 64;  // of a suite, and of a test

struct ListedTest {
  std::string name;    // within its suite
  std::string digest;  // of its source, options, launch, data and tolerances
  bool timed = true;   // false if it only compiles
  bool operator==(const ListedTest&) const = default;
};

struct SuiteListing {
  std::string name;
  std::vector<ListedTest> tests;
  bool operator==(const SuiteListing&) const = default;
};

// For a suite or a test: letters, digits, `_` and `-`, beginning with a letter or `_`.
bool is_suite_name(std::string_view name);
// From 16 to 64 hexadecimal digits in lower case.
bool is_digest(std::string_view text);

// The suite in a test's full name, as "camera" in "camera/nv21". It is empty for a built-in workload.
constexpr std::string_view suite_of(std::string_view workload) {
  const std::size_t slash = workload.find('/');
  return slash == std::string_view::npos ? std::string_view() : workload.substr(0, slash);
}

// The message names the field at fault.
class InvalidListing : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// As `POST /api/v1/suites` takes it: {"suite": NAME, "tests": [{"name", "digest", "timed"}]}.
nlohmann::json listing_json(const SuiteListing& suite);
SuiteListing read_listing(const nlohmann::json& json);

}  // namespace gpucensus
