// The parts of suites that need no device: the file, .npy, tolerances and PTX.
#include <doctest/doctest.h>

#include <cmath>
#include <limits>

#include "probe/backends/cuda/ptx.hpp"
#include "probe/files/files.hpp"
#include "probe/measure/random.hpp"
#include "probe/suite/mismatch.hpp"
#include "probe/suite/npy.hpp"

namespace gpucensus {
namespace {

const std::string kEveryField = R"({"suite": "s", "tests": [{"name": "t", "source": "a.cl", "kernel": "k",
  "options": "-D A=\"b\"", "needs": ["ext:cl_khr_fp16"], "global": [4, 2], "local": [2, 1], "offset": [0, 1],
  "args": [{"in": "a", "out": "b", "ignore": "c", "dtype": "float16", "shape": [2], "rtol": 0.5, "window": [0, 2]},
    {"same_as": 0}, {"in": "a", "image": {"type": "1d", "order": "R", "channel": "FLOAT", "size": [3]}},
    {"half3": [0.1, "nan", -0.0]}, {"float2": [0.1, "-inf"]}, {"ulong": 18446744073709551615}, {"char": -128.0},
    {"bytes": "00FF"}, {"local_bytes": 4}, {"null": true}, {"sampler": {"filter": "linear"}}]}]})";

template <class T>
Array array_of(ElementType type, const std::vector<T>& values) {
  return {type, {values.size()}, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)}};
}

TEST_CASE("a suite reads back as it was written, and a damaged one does too or is refused") {
  const Suite whole = parse_suite(kEveryField);
  CHECK((parse_suite(suite_text(whole)) == whole));
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    std::string text = kEveryField;
    text[random.below(text.size())] = text[random.below(text.size())];
    Suite suite;
    try {
      suite = parse_suite(text);
    } catch (const InvalidSuite&) {
      continue;
    }
    CHECK((parse_suite(suite_text(suite)) == suite));
  }
}

TEST_CASE("an array is written as NumPy writes it, and a damaged file fits its shape or is refused") {
  const std::string file = read_file(GPUCENSUS_SOURCE_DIR "/docs/examples/camera/scores.npy", kMaxTestBytes);
  CHECK(encode_npy(decode_npy(file)) == file);
  Random random(2);
  for (int i = 0; i < 5000; ++i) {
    std::string damaged = file.substr(0, i % 8 == 0 ? random.below(200) + 1 : file.size());
    damaged[random.below(std::min<std::size_t>(80, damaged.size()))] = file[random.below(90)];
    try {
      const Array array = decode_npy(damaged);
      CHECK(size_within(array.shape, element_info(array.type).size_bytes, file.size()) == array.bytes.size());
    } catch (const std::runtime_error&) {
      continue;
    }
  }
}

TEST_CASE("every half is the nearest to its own value, and a tie goes to the even one") {
  int faults = 0;
  for (std::uint16_t bits = 0; bits < 0x7BFF; ++bits) {
    const auto value = static_cast<double>(Half{bits});
    const double tie = (value + static_cast<double>(Half{static_cast<std::uint16_t>(bits + 1)})) / 2;
    if (Half::nearest(-value).bits != bits + 0x8000 || Half::nearest(tie).bits != bits + bits % 2) ++faults;
  }
  CHECK(faults == 0);
}

TEST_CASE("the default tolerance allows rounding at any scale, and nothing else") {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const Array expected = array_of<float>(ElementType::float32, {1e-9F, 2e-9F, 0, NAN, kInfinity, 3e38F});
  const auto count = [&](const std::vector<float>& given) {
    return find_mismatches(array_of(ElementType::float32, given), expected, default_tolerance(expected))
        .count;
  };
  CHECK(count({1.000001e-9F, 2e-9F, 1e-15F, -NAN, kInfinity, 3e38F}) == 0);
  CHECK(count({0, NAN, 1e-12F, 0, 3e38F, kInfinity}) == 6);
  const auto large = [](std::int64_t more) {
    return array_of<std::int64_t>(ElementType::int64, {INT64_MIN + more});
  };
  CHECK(find_mismatches(large(1), large(0), default_tolerance(large(0))).largest_error == 1);
}

TEST_CASE("a CUDA kernel is found by its C++ name, with the sizes of its parameters") {
  const char* ptx =
      ".visible .entry _Z4blurILi3EEvPff6float3(\n\t.param .u64 .ptr .align 1 a,\n\t.param .f32 b,\n"
      "\t.param .align 4 .b8 c[12]\n)\n{}\n.visible .entry none()\n{}";
  const auto parameters = cuda::find_ptx_kernel(ptx, "blur<3>").value_or(cuda::PtxKernel()).parameters;
  REQUIRE(parameters.size() == 3);
  CHECK(parameters[0].kind == Parameter::Kind::unknown);
  CHECK(parameters[1].type == "float");
  CHECK(parameters[2].size_bytes == 12);
  CHECK(cuda::find_ptx_kernel(ptx, "none").has_value());
  CHECK_FALSE(cuda::find_ptx_kernel(ptx, "blur").has_value());
}

}  // namespace
}  // namespace gpucensus
