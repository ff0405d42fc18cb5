// Decodes PNG and JPEG with stb, and PGM here: stb takes a cut-off PGM for a whole one, and ignores its
// scale.
#include "probe/files/picture.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_WRITE_NO_STDIO
#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <charconv>

#include "schema/text.hpp"

namespace gpucensus {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kDepthReduced = "16-bit samples were reduced to 8 bits";

Extent allowed_picture_size(std::uint64_t width, std::uint64_t height) {
  if (std::min(width, height) == 0) throw std::runtime_error("it has no pixels");
  if (std::max(width, height) > kLongestImageSide || width * height > kMostPicturePixels) {
    throw std::runtime_error(fmt::format("{}x{} is past the limit of {} pixels a side and {} in all", width,
                                         height, kLongestImageSide, kMostPicturePixels));
  }
  return {static_cast<std::size_t>(width), static_cast<std::size_t>(height)};
}

std::uint32_t take_pgm_number(std::string_view& text) {
  while (!text.empty() && (text[0] == '#' || contains(kSpaces, text.substr(0, 1)))) {
    text.remove_prefix(text[0] == '#' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
  }
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc())
    throw std::runtime_error(text.empty() ? "the PGM is cut off"
                                          : "the PGM has something else where a number belongs");
  text.remove_prefix(end - text.data());
  return number;
}

Picture decode_pgm(std::string_view text) {
  const bool binary = text[1] == '5';
  text.remove_prefix(2);
  const std::uint32_t width = take_pgm_number(text);
  const Extent size = allowed_picture_size(width, take_pgm_number(text));
  const std::uint32_t white = take_pgm_number(text);
  if (white == 0 || white > 0xFFFF) throw std::runtime_error("the PGM's white is not from 1 to 65535");
  const std::size_t depth = binary && white > 255 ? 2 : 1;
  if (text.size() <= size.area() * depth) throw std::runtime_error("the PGM is cut off");
  // One white-space character ends the header, or two where it was written with CRLF.
  text.remove_prefix(text.starts_with("\r\n") && text.size() > size.area() * depth + 1 ? 2 : 1);
  std::vector<std::uint8_t> pixels(size.area());
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    std::uint32_t grey = binary ? 0 : take_pgm_number(text);
    for (std::size_t byte = 0; binary && byte < depth; ++byte)
      grey = grey << 8 | static_cast<std::uint8_t>(text[i * depth + byte]);
    if (grey > white) throw std::runtime_error("the PGM has a pixel brighter than its white");
    pixels[i] = static_cast<std::uint8_t>(white == 255 ? grey : (grey * 255 + white / 2) / white);
  }
  Picture picture{{size, std::move(pixels)}};
  if (white > 255) picture.changes.emplace_back(kDepthReduced);
  return picture;
}

// A camera stores its sensor's rows, and notes in Exif how it was held: 1 is upright, and 2 to 8 are not.
std::size_t exif_orientation(std::string_view jpeg) {
  constexpr std::size_t kOrientationTag = 0x112;
  const auto number = [](std::string_view bytes, std::size_t at, std::size_t count, bool little = false) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < count && at < bytes.size() && count <= bytes.size() - at; ++i)
      value = value << 8 | static_cast<std::uint8_t>(bytes[at + (little ? count - 1 - i : i)]);
    return value;
  };
  for (std::size_t at = 2; number(jpeg, at, 2) >= 0xFFE0; at += 2 + number(jpeg, at + 2, 2)) {
    const std::string_view segment = jpeg.substr(at + 2, number(jpeg, at + 2, 2));
    if (segment.size() < 8 || segment.substr(2, 6) != "Exif\0\0"sv) continue;
    const std::string_view tiff = segment.substr(8);
    const bool little = tiff.starts_with("II");
    const std::size_t directory = number(tiff, 4, 4, little);
    for (std::size_t entry = 0; entry < number(tiff, directory, 2, little); ++entry) {
      const std::size_t start = directory + 2 + 12 * entry;
      if (number(tiff, start, 2, little) == kOrientationTag) return number(tiff, start + 8, 2, little);
    }
  }
  return 1;
}

Image upright(const Image& stored, std::size_t orientation) {
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const auto [width, height] = stored.size();
  const Extent size = transposed ? Extent{height, width} : stored.size();
  std::vector<std::uint8_t> pixels(size.area());
  for (std::size_t row = 0; row < height; ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      const std::size_t x = from_right ? width - 1 - column : column;
      const std::size_t y = from_bottom ? height - 1 - row : row;
      pixels[transposed ? x * height + y : y * width + x] = stored.tile_pixels()[row * width + column];
    }
  }
  return {size, std::move(pixels)};
}

Picture decode_with_stb(std::string_view bytes, std::string_view format) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto length = static_cast<int>(bytes.size());
  const auto damaged = [&] {
    return std::runtime_error(
        fmt::format("the {} is cut off, damaged or of a rare kind ({})", format, stbi_failure_reason()));
  };
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(data, length, &width, &height, &channels) == 0) throw damaged();
  const Extent size = allowed_picture_size(width, height);
  const std::unique_ptr<stbi_uc, void (*)(void*)> grey(
      stbi_load_from_memory(data, length, &width, &height, &channels, 1), stbi_image_free);
  if (!grey) throw damaged();
  Picture picture{{size, {grey.get(), grey.get() + size.area()}}};
  if (channels >= 3) picture.changes.emplace_back("colour was converted to grey");
  if (channels % 2 == 0) picture.changes.emplace_back("transparency was left out");
  if (stbi_is_16_bit_from_memory(data, length) != 0) picture.changes.emplace_back(kDepthReduced);
  return picture;
}

}  // namespace

Picture decode_picture(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return decode_with_stb(bytes, "PNG");
  if (bytes.starts_with("\xFF\xD8")) {
    Picture picture = decode_with_stb(bytes, "JPEG");
    if (const std::size_t orientation = exif_orientation(bytes); orientation >= 2 && orientation <= 8) {
      picture.image = upright(picture.image, orientation);
      picture.changes.emplace_back("it was turned upright, as its Exif data asks");
    }
    return picture;
  }
  bytes = without_byte_order_mark(bytes);
  if (bytes.starts_with("P5") || bytes.starts_with("P2")) return decode_pgm(bytes);
  throw std::runtime_error(bytes.empty() ? "it is empty" : "it does not start as a PNG, JPEG or PGM does");
}

std::string encode_png(const Image& image) {
  constexpr int kPaeth = 4;
  stbi_write_force_png_filter = kPaeth;  // trying all five on each row gains little
  std::string png;
  const auto append = [](void* to, void* bytes, int count) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
  };
  if (stbi_write_png_to_func(append, &png, image.width(), image.height(), 1,
                             image.rows(image.size().y, image.size().x).data(), 0) == 0) {
    throw std::bad_alloc();
  }
  return png;
}

}  // namespace gpucensus
