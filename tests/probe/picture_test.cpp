// Picture files, whole and damaged.
#include "probe/files/picture.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "probe/measure/random.hpp"

namespace gpucensus {
namespace {

bool same_pixels(const Image& a, const Image& b) {
  return a.size() == b.size() && a.rows(a.size().y, a.size().x) == b.rows(b.size().y, b.size().x);
}

std::string as_pgm(const Image& image, bool binary, const std::string& newline) {
  std::string text = (binary ? "P5" : "P2") + newline + "# a comment" + newline +
                     std::to_string(image.width()) + ' ' + std::to_string(image.height()) + newline + "255" +
                     newline;
  for (const std::uint8_t grey : image.rows(image.size().y, image.size().x))
    text += binary ? std::string(1, static_cast<char>(grey)) : std::to_string(grey) + newline;
  return text;
}

TEST_CASE("any picture comes back from PNG and PGM, and a cut-off file is refused or still whole") {
  Random random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const Image image = noise_image({1 + random.below(40), 1 + random.below(30)}, random.next());
    for (const std::string& file : {encode_png(image), as_pgm(image, true, "\n"), as_pgm(image, true, "\r\n"),
                                    "\xEF\xBB\xBF" + as_pgm(image, false, "\r\n")}) {
      REQUIRE(same_pixels(decode_picture(file).image, image));
      // Short of the last pixel, which in a text PGM may lose a digit unnoticed.
      const std::string cut = file.substr(0, random.below(file.size() - 5));
      bool whole = true;
      try {
        whole = same_pixels(decode_picture(cut).image, image);
      } catch (const std::runtime_error& fault) {
        whole = !std::string_view(fault.what()).empty();
      }
      REQUIRE(whole);
    }
  }
}

TEST_CASE("a PGM's own scale is honoured, and a size past the limit is refused from the header") {
  CHECK(std::ranges::equal(decode_picture("P2 3 1 15 0 5 15\n").image.tile_pixels(), std::array{0, 85, 255}));
  CHECK_THROWS_WITH(decode_picture("P5 40000 2 255\n"), doctest::Contains("past the limit"));
  CHECK_THROWS_WITH(decode_picture("GIF89a"), doctest::Contains("PNG, JPEG or PGM"));
}

}  // namespace
}  // namespace gpucensus
