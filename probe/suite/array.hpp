// An array of numbers on the host, as a suite's data files hold it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpucensus {

enum class ElementType {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  float32,
  float64
};

struct ElementInfo {
  ElementType type;
  std::string_view numpy_name;
  std::string_view opencl_name;
  char kind;  // as NumPy writes it: i, u or f
  std::size_t size_bytes;
};

inline constexpr ElementInfo kElementTypes[] = {
    {ElementType::int8, "int8", "char", 'i', 1},         {ElementType::uint8, "uint8", "uchar", 'u', 1},
    {ElementType::int16, "int16", "short", 'i', 2},      {ElementType::uint16, "uint16", "ushort", 'u', 2},
    {ElementType::int32, "int32", "int", 'i', 4},        {ElementType::uint32, "uint32", "uint", 'u', 4},
    {ElementType::int64, "int64", "long", 'i', 8},       {ElementType::uint64, "uint64", "ulong", 'u', 8},
    {ElementType::float16, "float16", "half", 'f', 2},   {ElementType::float32, "float32", "float", 'f', 4},
    {ElementType::float64, "float64", "double", 'f', 8},
};

constexpr const ElementInfo& element_info(ElementType type) {
  return kElementTypes[static_cast<std::size_t>(type)];
}

using Shape = std::vector<std::size_t>;

// The bytes that the shape takes, or nothing if that is more than `limit_bytes`.
std::optional<std::size_t> size_within(const Shape& shape, std::size_t element_bytes,
                                       std::size_t limit_bytes);

struct Half {
  std::uint16_t bits = 0;
  explicit operator double() const;
  static Half nearest(double value);
};

// Calls `use` with a zero of the C++ type that holds such an element.
template <class Use>
auto with_element_type(ElementType type, const Use& use) {
  // clang-format off
  switch (type) {
    case ElementType::int8: return use(std::int8_t{});
    case ElementType::uint8: return use(std::uint8_t{});
    case ElementType::int16: return use(std::int16_t{});
    case ElementType::uint16: return use(std::uint16_t{});
    case ElementType::int32: return use(std::int32_t{});
    case ElementType::uint32: return use(std::uint32_t{});
    case ElementType::int64: return use(std::int64_t{});
    case ElementType::uint64: return use(std::uint64_t{});
    case ElementType::float16: return use(Half{});
    case ElementType::float32: return use(float{});
    default: return use(double{});
  }
  // clang-format on
}

template <class T>
T element_at(std::string_view bytes, std::size_t index) {
  T element;
  std::memcpy(&element, bytes.data() + index * sizeof element, sizeof element);
  return element;
}

struct Array {
  ElementType type = ElementType::uint8;
  Shape shape;
  std::string bytes;  // little-endian, with the last index changing fastest

  std::size_t count() const { return bytes.size() / element_info(type).size_bytes; }
  // A 64-bit integer may be rounded.
  double at(std::size_t index) const;
  // The element exactly, in decimal.
  std::string text_at(std::size_t index) const;
  bool operator==(const Array&) const = default;
};

}  // namespace gpucensus
