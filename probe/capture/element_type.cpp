// Tests a sample of a buffer against the bit patterns of each type that its kernel uses.
#include "probe/capture/element_type.hpp"

#include <bit>
#include <cmath>
#include <cstring>

namespace gpucensus {
namespace {

// Eight aligned bytes, which hold whole elements of any type.
using Block = std::uint64_t;

std::vector<Block> sample_blocks(std::string_view before, std::string_view after) {
  constexpr std::size_t kMostBlocks = 1 << 16;
  const bool changed = before != after;
  std::vector<Block> blocks;
  for (std::size_t at = 0; at < after.size(); at += sizeof(Block)) {
    // A half that did not change counts as zero, which fits every type.
    Block block = 0;
    for (const std::size_t half : {0, 4}) {
      const std::string_view bytes = after.substr(std::min(at + half, after.size()), 4);
      if (!bytes.empty() && (!changed || bytes != before.substr(at + half, 4)))
        std::memcpy(reinterpret_cast<char*>(&block) + half, bytes.data(), bytes.size());
    }
    if (block != 0) blocks.push_back(block);
  }
  const std::size_t step = blocks.size() / kMostBlocks + 1;
  std::vector<Block> sample;
  for (std::size_t i = 0; i < blocks.size(); i += step) sample.push_back(blocks[i]);
  return sample;
}

// Whether nearly all the non-zero words of this size pass the test.
template <class Word>
bool nearly_all(const std::vector<Block>& sample, const auto& passes) {
  constexpr std::size_t kWordsPerOutlier = 20;
  constexpr std::size_t kBlockBytes = sizeof(Block);
  std::size_t count = 0;
  std::size_t outliers = 0;
  for (const Block block : sample) {
    for (const Word word : std::bit_cast<std::array<Word, kBlockBytes / sizeof(Word)>>(block)) {
      count += word != 0;
      outliers += word != 0 && !passes(word);
    }
  }
  return count != 0 && outliers * kWordsPerOutlier <= count;
}

// Real data keeps to a third of a float's exponents, so other bits rarely pass for it.
bool is_usual_size(double number) { return std::abs(number) > 1e-16 && std::abs(number) < 1e12; }

bool is_usual_float(std::uint32_t word) {
  return is_usual_size(std::bit_cast<float>(word)) || word << 1 == 0;
}

// Pixels of a middle grey pass for floats too, but they also do so when they are read one byte further on.
bool holds_floats(const std::vector<Block>& sample) {
  return nearly_all<std::uint32_t>(sample, is_usual_float) &&
         !nearly_all<std::uint32_t>(sample,
                                    [](std::uint32_t word) { return is_usual_float(std::rotl(word, 16)); });
}

// The low half of a double is noise or zero, whereas that of two floats is a float.
bool holds_doubles(const std::vector<Block>& sample) {
  std::vector<Block> low_halves = sample;
  for (Block& block : low_halves) block <<= 32;
  return nearly_all<Block>(sample, [](Block word) { return is_usual_size(std::bit_cast<double>(word)); }) &&
         !nearly_all<std::uint32_t>(low_halves, is_usual_float);
}

bool holds_small_ints(const std::vector<Block>& sample) {
  constexpr std::int32_t kLargest = 1 << 23;
  constexpr std::int32_t kSmallest = -(1 << 22);  // the bits of the NaN that x86 makes
  return nearly_all<std::int32_t>(sample,
                                  [](std::int32_t word) { return word > kSmallest && word < kLargest; });
}

// Among 16-bit numbers, the high bytes of neighbours differ less than the low bytes do.
bool holds_shorts(const std::vector<Block>& sample) {
  std::size_t steps[2] = {};
  for (const Block block : sample) {
    const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof(Block)>>(block);
    for (std::size_t i = 0; i + 2 < bytes.size(); ++i)
      steps[i % 2] += std::abs(static_cast<std::int8_t>(bytes[i] - bytes[i + 2]));
  }
  return steps[1] * 2 < steps[0];
}

}  // namespace

ElementType infer_element_type(const DeclaredType& declared, const KernelTraits& kernel,
                               std::string_view before, std::string_view after) {
  using enum ElementType;
  const auto fits = [&](ElementType type) { return after.size() % element_info(type).size_bytes == 0; };
  // The types are in order of size, floats last. So a struct with a float in it is compared as floats.
  const ElementType stated = declared.elements.empty() ? uint8 : *declared.elements.rbegin();
  const std::vector<Block> sample = sample_blocks(before, after);
  // OpenCV's fixed-point filters write integers through a `float*`.
  if (declared.elements == std::set{float32} && fits(int32) && holds_small_ints(sample)) return int32;
  if (element_info(stated).size_bytes > 1 && fits(stated)) return stated;

  if (kernel.uses(float64) && fits(float64) && holds_doubles(sample)) return float64;
  if (kernel.uses_floats() && fits(float32) && holds_floats(sample)) return float32;
  const bool has_shorts = kernel.uses(int16) || kernel.uses(uint16);
  if (fits(int32) && holds_small_ints(sample)) return int32;
  if (has_shorts && fits(int16) && holds_shorts(sample)) return kernel.uses(int16) ? int16 : uint16;
  return stated == int8 ? int8 : uint8;
}

ElementType image_element_type(const ImageLayout& image) {
  const ImageTerm& channel = *find_image_term(kChannelTypes, image.channel);
  const char kind = channel.name.ends_with("FLOAT") ? 'f' : channel.name.starts_with('S') ? 'i' : 'u';
  return std::ranges::find_if(kElementTypes,
                              [&](const ElementInfo& element) {
                                return element.kind == kind && element.size_bytes == channel.count;
                              })
      ->type;
}

}  // namespace gpucensus
