// A suite of the user's own tests, as its file describes it. docs/suites.md explains each field.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <variant>

#include "probe/backends/user_kernel.hpp"
#include "probe/suite/array.hpp"
#include "schema/apis.hpp"

namespace gpucensus {

inline constexpr std::size_t kMaxSuiteFileBytes = std::size_t{16} << 20;
inline constexpr std::size_t kMaxSourceBytes = std::size_t{16} << 20;  // with its includes
inline constexpr std::size_t kMaxTestBytes = std::size_t{1} << 30;     // all of one test's buffers and images
inline constexpr std::size_t kMaxArguments = 256;
inline constexpr std::size_t kMaxValueBytes = 4096;

// An element passes if |given - expected| <= atol + rtol * |expected|.
struct Tolerance {
  double atol = 0;
  double rtol = 0;
  bool operator==(const Tolerance&) const = default;
};

// The part of a buffer that a kernel is given, in bytes.
struct BufferWindow {
  std::size_t offset = 0;
  std::size_t size = 0;
  bool operator==(const BufferWindow&) const = default;
};

// A buffer or an image. With neither file it is scratch memory, which `dtype` and `shape` describe.
struct MemoryArgument {
  std::string in;                    // the file that it starts as, or empty
  std::string out;                   // the file that it must end as, or empty
  std::optional<ElementType> dtype;  // how its bytes are compared, if not as the file says
  std::optional<Shape> shape;
  std::optional<Tolerance> tolerance;
  std::optional<BufferWindow> window;
  std::optional<ImageLayout> image;
  std::string ignore;  // the file that marks the parts of `out` that are not compared, or empty
  bool operator==(const MemoryArgument&) const = default;
};

// The memory of another argument, which is a MemoryArgument.
struct AliasArgument {
  std::size_t same_as = 0;
  std::optional<BufferWindow> window;
  bool operator==(const AliasArgument&) const = default;
};

// A scalar, a vector or a struct.
struct ValueArgument {
  std::optional<ElementType> type;  // none for raw bytes
  std::string bytes;                // a vector of three has no padding
  bool operator==(const ValueArgument&) const = default;
};

using TestArgument =
    std::variant<MemoryArgument, AliasArgument, ValueArgument, LocalMemory, NullPointer, Sampler>;

struct SuiteTest {
  std::string name;
  std::string source;  // a file
  std::string kernel;  // empty if the test only compiles
  std::string options;
  std::vector<std::string> needs;
  LaunchRange range;
  std::vector<TestArgument> args;
  bool operator==(const SuiteTest&) const = default;
};

struct Suite {
  std::string name;
  std::vector<SuiteTest> tests;
  std::filesystem::path folder;  // which the tests' files are relative to
  bool operator==(const Suite&) const = default;
};

// A mistake in a suite. The message names the test and the field.
class InvalidSuite : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
  InvalidSuite(const SuiteTest& test, const std::string& field_and_cause)
      : std::invalid_argument("test '" + test.name + "': " + field_and_cause) {}
};

// The API that the test's source is for, by the file's extension.
Api api_of(const SuiteTest& test);

// These two check all that can be checked without opening the tests' files. They throw InvalidSuite.
Suite parse_suite(std::string_view text);
Suite read_suite(const std::string& path);

// The file's text, with one line for each argument.
std::string suite_text(const Suite& suite);

}  // namespace gpucensus
