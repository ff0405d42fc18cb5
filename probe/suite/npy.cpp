// A .npy file is a magic string, a version, a Python dictionary as text, and then the elements.
#include "probe/suite/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "schema/text.hpp"

namespace gpucensus {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kNpyMagic = "\x93NUMPY";

struct NpyHeader {
  ElementType type = ElementType::uint8;
  bool big_endian = false;
  bool is_complex = false;
  bool fortran_order = false;
  Shape shape;
};

// The text that follows a key of the dictionary.
std::string_view after_key(std::string_view dictionary, std::string_view key) {
  for (const char quote : {'\'', '"'}) {
    const std::string quoted = fmt::format("{0}{1}{0}", quote, key);
    const std::size_t at = dictionary.find(quoted);
    if (at == dictionary.npos) continue;
    const std::string_view rest = trim(dictionary.substr(at + quoted.size()));
    if (rest.starts_with(':')) return trim(rest.substr(1));
  }
  throw std::runtime_error(fmt::format("its header has no '{}'", key));
}

void read_descr(std::string_view text, NpyHeader& header) {
  if (text.starts_with('[')) {
    throw std::runtime_error("it holds structs; save their bytes, with array.view(numpy.uint8)");
  }
  if (!text.starts_with('\'') && !text.starts_with('"')) throw std::runtime_error("its 'descr' is no string");
  const std::string_view descr = text.substr(1, text.find(text[0], 1) - 1);
  header.big_endian = descr.starts_with('>');
  std::string_view code = descr.substr(std::min(descr.find_first_not_of("<>|="), descr.size()));
  header.is_complex = code == "c8" || code == "c16";
  if (header.is_complex) code = code == "c8" ? "f4" : "f8";
  if (code == "b1") code = "u1";
  const auto* known = std::ranges::find(kElementTypes, code, [](const ElementInfo& info) {
    return fmt::format("{}{}", info.kind, info.size_bytes);
  });
  if (known == std::end(kElementTypes)) {
    throw std::runtime_error(
        fmt::format("its elements are of the type '{}', which no kernel takes", shortened(descr, 20)));
  }
  header.type = known->type;
}

Shape read_npy_shape(std::string_view text) {
  constexpr std::size_t kMostAxes = 64;
  const std::size_t end = text.find(')');
  if (!text.starts_with('(') || end == text.npos) throw std::runtime_error("its 'shape' is no tuple");
  Shape shape;
  for (const std::string_view word : split(text.substr(1, end - 1), ",")) {
    const auto side = parse_integer(trim(word, "L"));  // Python 2 marks long integers
    if (!side || static_cast<std::size_t>(*side) != *side || shape.size() == kMostAxes)
      throw std::runtime_error("its 'shape' is not a list of sizes");
    shape.push_back(static_cast<std::size_t>(*side));
  }
  return shape;
}

NpyHeader read_npy_header(std::string_view dictionary) {
  NpyHeader header;
  read_descr(after_key(dictionary, "descr"), header);
  const std::string_view order = after_key(dictionary, "fortran_order");
  header.fortran_order = order.starts_with("True");
  if (!header.fortran_order && !order.starts_with("False"))
    throw std::runtime_error("its 'fortran_order' is neither True nor False");
  header.shape = read_npy_shape(after_key(dictionary, "shape"));
  return header;
}

// Removes everything before the elements from the file, and returns the dictionary.
std::string take_dictionary(std::string& file) {
  constexpr std::size_t kLengthAt = 8;
  if (file.starts_with("PK")) throw std::runtime_error("it is an .npz archive; write it with numpy.save");
  if (!file.starts_with(kNpyMagic) || file.size() < kLengthAt + 4)
    throw std::runtime_error("it is not a .npy file; write it with numpy.save");
  const int version = static_cast<unsigned char>(file[kNpyMagic.size()]);
  if (version < 1 || version > 3)
    throw std::runtime_error(fmt::format("it is of version {}, not 1 to 3", version));
  const std::string_view rest = std::string_view(file).substr(kLengthAt);
  const std::size_t length =
      version == 1 ? element_at<std::uint16_t>(rest, 0) : element_at<std::uint32_t>(rest, 0);
  const std::size_t start = kLengthAt + (version == 1 ? 2 : 4);
  if (length > file.size() - start) throw std::runtime_error("it ends within its header");
  std::string dictionary = file.substr(start, length);
  file.erase(0, start + length);
  return dictionary;
}

std::string to_c_order(std::string_view bytes, const Shape& shape, std::size_t item_bytes) {
  Shape sides;
  Shape strides;  // of the result, in bytes
  std::size_t stride = bytes.size();
  for (const std::size_t side : shape) {
    if (side == 1) continue;
    sides.push_back(side);
    strides.push_back(stride /= side);
  }
  std::string ordered(bytes.size(), '\0');
  for (std::size_t item = 0; item < bytes.size() / item_bytes; ++item) {
    std::size_t to = 0;
    for (std::size_t axis = 0, rest = item; axis < sides.size(); rest /= sides[axis++])
      to += rest % sides[axis] * strides[axis];
    bytes.copy(&ordered[to], item_bytes, item * item_bytes);
  }
  return ordered;
}

}  // namespace

Array decode_npy(std::string file) {
  NpyHeader header = read_npy_header(take_dictionary(file));
  const std::size_t element_bytes = element_info(header.type).size_bytes;
  const std::size_t item_bytes = header.is_complex ? 2 * element_bytes : element_bytes;
  if (size_within(header.shape, item_bytes, file.size()) != file.size()) {
    throw std::runtime_error(fmt::format("its {} bytes of data do not fit its shape ({})", file.size(),
                                         fmt::join(header.shape, ", ")));
  }
  for (std::size_t at = 0; header.big_endian && at < file.size(); at += element_bytes)
    std::reverse(&file[at], &file[at] + element_bytes);
  if (header.fortran_order && !file.empty()) file = to_c_order(file, header.shape, item_bytes);
  if (header.is_complex) header.shape.push_back(2);
  return {header.type, std::move(header.shape), std::move(file)};
}

std::string encode_npy(const Array& array) {
  constexpr std::size_t kBeforeDictionary = 10;
  constexpr std::size_t kAlignment = 64;
  const ElementInfo& element = element_info(array.type);
  std::string dictionary = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                       element.size_bytes == 1 ? '|' : '<', element.kind, element.size_bytes,
                                       fmt::join(array.shape, ", "), array.shape.size() == 1 ? "," : "");
  dictionary.append(kAlignment - 1 - (kBeforeDictionary + dictionary.size()) % kAlignment, ' ')
      .push_back('\n');
  std::string file(kNpyMagic);
  file.append(
      {'\1', '\0', static_cast<char>(dictionary.size() & 0xFF), static_cast<char>(dictionary.size() >> 8)});
  file.append(dictionary).append(array.bytes);
  return file;
}

}  // namespace gpucensus
