// The catalog's structs as bytes. A struct lists its members in `members`. The layout is no format to
// keep: changing it only takes a new kCatalogRevision (ledger.cpp), and the catalog is made again.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <tuple>
#include <variant>
#include <vector>

#include "server/catalog/decimal.hpp"
#include "server/catalog/text.hpp"

namespace gpucensus::catalog {

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_same_v<T, Decimal>;
template <class T>
concept Enum = std::is_enum_v<T>;
template <class T>
concept Composite = requires(T& value) { T::members(value); };

class Encoder {
 public:
  std::string take() { return std::move(bytes_); }

  void put(const Plain auto& value) { bytes_.append(reinterpret_cast<const char*>(&value), sizeof value); }
  void put(const Enum auto& value) { put(static_cast<std::uint8_t>(value)); }
  void put(std::monostate) {}
  void put(const std::string& text) {
    put_size(text.size());
    bytes_ += text;
  }
  // Spelt out the first time, and by its place after that.
  void put(Text text) {
    const auto place = std::ranges::find(texts_, text);
    put_size(place - texts_.begin());
    if (place != texts_.end()) return;
    texts_.push_back(text);
    put(text.str());
  }
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put_size(items.size());
    for (const T& item : items) put(item);
  }
  template <class T, std::size_t N>
  void put(const std::array<T, N>& items) {
    for (const T& item : items) put(item);
  }
  template <class... T>
  void put(const std::variant<T...>& value) {
    put_size(value.index());
    std::visit([this](const auto& held) { this->put(held); }, value);
  }
  template <Composite T>
  void put(const T& value) {
    std::apply([this](const auto&... member) { (this->put(member), ...); }, T::members(value));
  }

 private:
  void put_size(std::size_t size) {
    for (; size >= 0x80; size >>= 7) bytes_ += static_cast<char>(size | 0x80);
    bytes_ += static_cast<char>(size);
  }

  std::string bytes_;
  std::vector<Text> texts_;
};

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : bytes_(bytes) {}

  void get(Plain auto& value) { take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value); }
  template <Enum T>
  void get(T& value) {
    value = static_cast<T>(take(1)[0]);
  }
  void get(std::string& text) { text = take(get_size()); }
  void get(Text& text) {
    const std::size_t place = get_size();
    if (place == texts_.size()) texts_.emplace_back(take(get_size()));
    text = texts_.at(place);
  }
  template <class T>
  void get(std::optional<T>& value) {
    if (take(1)[0] != 0) get(value.emplace());
  }
  template <class T>
  void get(std::vector<T>& items) {
    items.resize(std::min(get_size(), bytes_.size()));
    for (T& item : items) get(item);
  }
  template <class T, std::size_t N>
  void get(std::array<T, N>& items) {
    for (T& item : items) get(item);
  }
  template <Composite T>
  void get(T& value) {
    std::apply([this](auto&... member) { (this->get(member), ...); }, T::members(value));
  }

 private:
  std::string_view take(std::size_t size) {
    if (size > bytes_.size())
      throw std::runtime_error("the catalog is damaged: run gpucensus-server rebuild");
    const std::string_view taken = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
    return taken;
  }
  std::size_t get_size() {
    std::size_t size = 0;
    for (int shift = 0; shift < 28; shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1)[0]);
      size |= std::size_t{byte & 0x7FU} << shift;
      if (byte < 0x80) break;
    }
    return size;
  }

  std::string_view bytes_;
  std::vector<Text> texts_;
};

std::string encode(const auto& value) {
  Encoder encoder;
  encoder.put(value);
  return encoder.take();
}

template <class T>
T decode(std::string_view bytes) {
  T value{};
  Decoder(bytes).get(value);
  return value;
}

}  // namespace gpucensus::catalog
