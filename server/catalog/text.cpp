// The pool behind Text. Strings never move, so reading one takes no lock.
#include "server/catalog/text.hpp"

#include <array>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace gpucensus::catalog {
namespace {

constexpr std::size_t kChunkSize = 4096;
using Chunk = std::array<std::string, kChunkSize>;

std::array<std::unique_ptr<Chunk>, 65536> chunks;
std::unordered_map<std::string_view, std::uint32_t> numbers;
std::mutex pool_mutex;
const std::string kEmpty;

}  // namespace

Text::Text(std::string_view text) {
  if (text.empty()) return;
  const std::lock_guard lock(pool_mutex);
  if (const auto found = numbers.find(text); found != numbers.end()) {
    number_ = found->second;
    return;
  }
  number_ = static_cast<std::uint32_t>(numbers.size() + 1);
  std::unique_ptr<Chunk>& chunk = chunks.at(number_ / kChunkSize);
  if (!chunk) chunk = std::make_unique<Chunk>();
  std::string& kept = (*chunk)[number_ % kChunkSize];
  kept = text;
  numbers.emplace(kept, number_);
}

const std::string& Text::str() const {
  return empty() ? kEmpty : (*chunks[number_ / kChunkSize])[number_ % kChunkSize];
}

}  // namespace gpucensus::catalog
