// image_formats: a kernel writes an image of each common format, and another reads and filters it.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "probe/measure/random.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

// Odd sides, so that a driver has to pad its rows.
constexpr int kImageWidth = 37;
constexpr int kImageHeight = 19;
constexpr Extent kImageSize{kImageWidth, kImageHeight};
constexpr Extent kSampledSize{kImageWidth + 2, kImageHeight + 2};
constexpr std::size_t kColourFloats = 4;

// How far from a texel's centre the linear filter samples. Two bits of precision hold these weights exactly.
constexpr float kOffsetX = 0.25F;
constexpr float kOffsetY = 0.75F;

// The specification allows 2 ulp in turning a byte into a float. It sets no limit on the linear filter, so
// that tolerance only tells it from another filter or another place.
constexpr double kByteTolerance = 0x1p-22;
constexpr double kLinearTolerance = 0x1p-6;

std::string format_name(ImageFormat format) {
  const char* type = format.type == ChannelType::unorm8    ? "8-bit"
                     : format.type == ChannelType::float16 ? "half"
                                                           : "float";
  return fmt::format("{} {}", format.channels == 1 ? "R" : "RGBA", type);
}

// A number from 0 to 1 that a channel of this type holds.
float random_channel(ChannelType type, Random& random) {
  if (type == ChannelType::unorm8) return static_cast<float>(random.below(256)) / 255;
  const std::size_t steps = type == ChannelType::float16 ? 1U << 11 : 1U << 24;
  return static_cast<float>(random.below(steps)) / static_cast<float>(steps);
}

float decode_channel(ChannelType type, const std::byte* bytes) {
  if (type == ChannelType::unorm8) return static_cast<float>(*bytes) / 255;
  std::uint16_t half = 0;
  float whole = 0;
  if (type == ChannelType::float16) std::memcpy(&half, bytes, sizeof half);
  if (type == ChannelType::float32) std::memcpy(&whole, bytes, sizeof whole);
  return type == ChannelType::float16 ? half_value(half) : whole;
}

// One image with random colours, from its writing to its filtering.
class ImageTrial {
 public:
  ImageTrial(Workbench& bench, ImageFormat format)
      : bench_(bench),
        format_(format),
        colours_(kImageSize.area() * kColourFloats),
        image_(bench.session().make_image(
            kImageSize, format,
            *poisoned_array<std::byte>(bench, kImageSize.area() * format.texel_bytes()).buffer())) {
    Random random(format.texel_bytes());
    for (float& channel : colours_) channel = random_channel(format.type, random);
  }

  void check_writing(const Variant& paint) {
    std::vector<float> written = colours_;
    // A quarter of a step above a byte's own value gives that byte in every rounding that is allowed.
    if (format_.type == ChannelType::unorm8) {
      for (float& channel : written) channel += 0.25F / 255;
    }
    const DeviceArray<float> colours(bench_, written);
    run_items(bench_, paint, kImageSize.area(),
              {&image_->view(ImageUse::write), colours.buffer(), u32(kImageSize.x), u32(kImageSize.area()),
               u32(format_.channel_bytes()), u32(format_.channels)});
    const std::vector<std::byte> stored = image_->download();
    for (int y = 0; y < kImageHeight; ++y) {
      for (int x = 0; x < kImageWidth; ++x) {
        const std::byte* texel = &stored[(y * kImageWidth + x) * format_.texel_bytes()];
        for (std::size_t c = 0; c < format_.channels; ++c) {
          expect("written", x, y, decode_channel(format_.type, texel + c * format_.channel_bytes()),
                 at_or_zero(x, y, c), conversion_tolerance());
        }
      }
    }
  }

  void check_sampling(const Variant& sample) {
    const auto nearest_colours = poisoned_array<float>(bench_, kSampledSize.area() * kColourFloats);
    const auto linear_colours = poisoned_array<float>(bench_, nearest_colours.size());
    run_items(bench_, sample, kSampledSize.area(),
              {&image_->view(ImageUse::nearest), &image_->view(ImageUse::linear), nearest_colours.buffer(),
               linear_colours.buffer(), u32(kSampledSize.x), u32(kSampledSize.area()), kOffsetX, kOffsetY});
    const std::vector<float> nearest = read_all(nearest_colours);
    const std::vector<float> linear = read_all(linear_colours);
    const bool filters = format_.type == ChannelType::unorm8 || !bench_.limits().promises.embedded_profile;
    for (std::size_t i = 0; i < nearest.size(); ++i) {
      const std::size_t c = i % kColourFloats;
      const int x = static_cast<int>(i / kColourFloats % kSampledSize.x) - 1;
      const int y = static_cast<int>(i / kColourFloats / kSampledSize.x) - 1;
      if (c >= format_.channels) continue;
      expect("read", x, y, nearest[i], at_or_zero(x, y, c), conversion_tolerance());
      if (filters) expect("filtered", x, y, linear[i], filtered(x, y, c), kLinearTolerance);
    }
  }

 private:
  float at_or_edge(int x, int y, std::size_t channel) const {
    const int texel = std::clamp(y, 0, kImageHeight - 1) * kImageWidth + std::clamp(x, 0, kImageWidth - 1);
    return colours_[texel * kColourFloats + channel];
  }

  float at_or_zero(int x, int y, std::size_t channel) const {
    return x >= 0 && x < kImageWidth && y >= 0 && y < kImageHeight ? at_or_edge(x, y, channel) : 0;
  }

  float filtered(int x, int y, std::size_t channel) const {
    const auto along = [&](int row) {
      return std::lerp(at_or_edge(x, row, channel), at_or_edge(x + 1, row, channel), kOffsetX);
    };
    return std::lerp(along(y), along(y + 1), kOffsetY);
  }

  double conversion_tolerance() const { return format_.type == ChannelType::unorm8 ? kByteTolerance : 0; }

  void expect(const char* step, int x, int y, double got, double expected, double tolerance) const {
    if (std::abs(got - expected) <= tolerance) return;
    fail_wrong(fmt::format("{}: a channel {} at {},{}", format_name(format_), step, x, y), got, expected);
  }

  Workbench& bench_;
  ImageFormat format_;
  std::vector<float> colours_;
  std::unique_ptr<ColourImage> image_;
};

// Goes on after a wrong format, so that the detail tells which formats an app can still use.
void check_formats(Workbench& bench, Program& program, Result& result) {
  std::vector<std::string> absent;
  std::vector<std::string> right;
  std::vector<std::string> faults;
  for (const ChannelType type : {ChannelType::unorm8, ChannelType::float16, ChannelType::float32}) {
    for (const ImageFormat format : {ImageFormat{type, 4}, ImageFormat{type, 1}}) {
      if (!bench.session().offers(format)) {
        absent.push_back(format_name(format));
        continue;
      }
      try {
        ImageTrial trial(bench, format);
        trial.check_writing(entry_point(bench, program, "paint"));
        trial.check_sampling(entry_point(bench, program, "sample_twice"));
        right.push_back(format_name(format));
      } catch (const Failure& failure) {
        if (failure.status() != Status::wrong) throw;
        faults.emplace_back(failure.what());
      }
    }
  }
  if (!faults.empty()) {
    if (!right.empty()) faults.push_back(fmt::format("right: {}", fmt::join(right, ", ")));
    throw Failure(Status::wrong, fmt::format("{}", fmt::join(faults, "; ")));
  }
  if (right.empty()) throw Failure(Status::unsupported, "the driver offers none of the common formats");
  if (!absent.empty()) result.detail = fmt::format("not offered: {}", fmt::join(absent, ", "));
}

}  // namespace

Check plan_image_formats(Workbench& bench) {
  if (!bench.limits().texture) throw Failure(Status::unsupported, "the device has no images");
  Program& program = check_program(bench, "image_formats");
  return [&bench, &program](Result& result) { check_formats(bench, program, result); };
}

}  // namespace gpucensus
