// math_accuracy: the largest error of the common float functions, in units of the last place (ulp).
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "probe/measure/measure.hpp"
#include "probe/measure/random.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

constexpr std::size_t kArgumentsEach = 1024;

// Arguments are spread evenly over a range, or over its exponents if it is all positive.
struct ArgumentRange {
  double low = 1;
  double high = 1;

  float draw(Random& random) const {
    const double share = random.next() * 0x1p-32;
    return static_cast<float>(low > 0 ? low * std::pow(high / low, share) : std::lerp(low, high, share));
  }
};

struct MathFunction {
  const char* name;
  double (*reference)(double x, double y);
  double full_profile_ulp;  // 0 for a function that is correctly rounded
  double embedded_profile_ulp;
  ArgumentRange x;
  ArgumentRange y = {};
};

// The limits are those of the OpenCL C specification, under "Relative Error as ULPs". CUDA documents limits
// no wider than the full profile's. No argument or result is a denormal or infinite.
constexpr ArgumentRange kPositive{1e-6, 1e6};
constexpr ArgumentRange kAroundZero{-20, 20};
constexpr MathFunction kLimitedFunctions[] = {
    {"addition", [](double x, double y) { return x + y; }, 0, 0, kAroundZero, kAroundZero},
    {"multiplication", [](double x, double y) { return x * y; }, 0, 0, kAroundZero, kPositive},
    {"division", [](double x, double y) { return x / y; }, 2.5, 3, kAroundZero, kPositive},
    {"sqrt", [](double x, double) { return std::sqrt(x); }, 3, 4, kPositive},
    {"rsqrt", [](double x, double) { return 1 / std::sqrt(x); }, 2, 4, kPositive},
    {"exp", [](double x, double) { return std::exp(x); }, 3, 4, {-80, 80}},
    {"exp2", [](double x, double) { return std::exp2(x); }, 3, 4, {-120, 120}},
    {"log", [](double x, double) { return std::log(x); }, 3, 4, kPositive},
    {"log2", [](double x, double) { return std::log2(x); }, 3, 4, kPositive},
    {"sin", [](double x, double) { return std::sin(x); }, 4, 4, {-1000, 1000}},
    {"cos", [](double x, double) { return std::cos(x); }, 4, 4, kAroundZero},
    {"tanh", [](double x, double) { return std::tanh(x); }, 5, 5, {1e-3, 100}},
    {"atan2", [](double x, double y) { return std::atan2(x, y); }, 6, 6, kAroundZero, kAroundZero},
    {"pow", [](double x, double y) { return std::pow(x, y); }, 16, 16, {1e-3, 1e3}, {-8, 8}}};

// These have no limits. Their ranges leave out each function's zeros, where any error is a great many ulp.
constexpr MathFunction kNativeFunctions[] = {
    {"native_divide", [](double x, double y) { return x / y; }, 0, 0, kPositive, kPositive},
    {"native_exp", [](double x, double) { return std::exp(x); }, 0, 0, {-10, 10}},
    {"native_log", [](double x, double) { return std::log(x); }, 0, 0, {2, 1e6}},
    {"native_sin", [](double x, double) { return std::sin(x); }, 0, 0, {0.25, 2.75}}};

constexpr MathFunction kDenormalProduct{"denormals", nullptr, 0, 0, {0x1p-101, 0x1p-100}, {0x1p-36, 0x1p-35}};

// A result that is no number, or wrong in every digit, counts as this far off.
constexpr double kHopelessUlp = 0x1p24;

double error_in_ulp(float got, double exact) {
  int exponent = 0;
  std::frexp(static_cast<float>(exact), &exponent);  // next to a power of two, this takes the larger unit
  const double error = std::ldexp(std::abs(got - exact), 24 - exponent);
  return error < kHopelessUlp ? error : kHopelessUlp;
}

// One function's arguments and the device's results for them.
struct MathSamples {
  std::span<const float> xs, ys, results;

  // The largest error, and the index of the sample that has it.
  std::pair<double, std::size_t> worst(const MathFunction& function) const {
    std::pair<double, std::size_t> found{0, 0};
    for (std::size_t i = 0; i < results.size(); ++i)
      found = std::max(found, {error_in_ulp(results[i], function.reference(xs[i], ys[i])), i});
    return found;
  }
};

double allowed_ulp(const MathFunction& function, const Promises& promises) {
  constexpr double kReferenceError = 1e-6;  // the host's doubles are not exact either
  const double rounding = promises.rounds_to_nearest ? 0.5 : 1;
  const double listed = promises.embedded_profile ? function.embedded_profile_ulp : function.full_profile_ulp;
  return std::max(rounding, listed) + kReferenceError;
}

void check_math(Workbench& bench, const Variant& kernel, Result& result) {
  std::vector<float> xs;
  std::vector<float> ys;
  Random random(1);
  const auto add_arguments = [&](const MathFunction& function) {
    for (std::size_t i = 0; i < kArgumentsEach; ++i) {
      xs.push_back(function.x.draw(random));
      ys.push_back(function.y.draw(random));
    }
  };
  std::ranges::for_each(kLimitedFunctions, add_arguments);
  std::ranges::for_each(kNativeFunctions, add_arguments);
  add_arguments(kDenormalProduct);

  const DeviceArray<float> x_array(bench, xs);
  const DeviceArray<float> y_array(bench, ys);
  const auto result_array = poisoned_array<float>(bench, xs.size());
  run_items(bench, kernel, kArgumentsEach,
            {x_array.buffer(), y_array.buffer(), result_array.buffer(), u32(kArgumentsEach)});
  const std::vector<float> results = read_all(result_array);

  std::size_t used = 0;
  const auto next_samples = [&] {
    const std::size_t first = std::exchange(used, used + kArgumentsEach);
    return MathSamples{
        {&xs[first], kArgumentsEach}, {&ys[first], kArgumentsEach}, {&results[first], kArgumentsEach}};
  };
  double largest = 0;
  for (const MathFunction& function : kLimitedFunctions) {
    const MathSamples samples = next_samples();
    const auto [error, i] = samples.worst(function);
    const double allowed = allowed_ulp(function, bench.limits().promises);
    if (error > allowed) {
      const bool takes_two = function.y.low != function.y.high;
      throw Failure(
          Status::wrong,
          fmt::format("{} of {:.9g}{} is {:.9g}: {:.3g} ulp off, where {:.3g} are allowed", function.name,
                      samples.xs[i], takes_two ? fmt::format(" and {:.9g}", samples.ys[i]) : "",
                      samples.results[i], error, allowed));
    }
    largest = std::max(largest, error);
  }
  result.metrics["largest_ulp"] = significant(largest);
  for (const MathFunction& function : kNativeFunctions)
    result.metrics[std::string(function.name) + "_ulp"] = significant(next_samples().worst(function).first);
  // By its bits, since a driver may have set the host's processor to take denormals for zero.
  result.metrics[kDenormalProduct.name] =
      std::bit_cast<std::uint32_t>(next_samples().results[0]) != 0 ? 1 : 0;
}

}  // namespace

Check plan_math_accuracy(Workbench& bench) {
  const Variant kernel = entry_point(bench, check_program(bench, "math_accuracy"), "apply_functions");
  return [&bench, kernel](Result& result) { check_math(bench, kernel, result); };
}

}  // namespace gpucensus
