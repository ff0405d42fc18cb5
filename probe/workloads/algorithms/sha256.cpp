// sha256: the digests of many short messages.
#include "probe/workloads/algorithms/sha256.hpp"

#include <bit>
#include <cmath>

#include "probe/measure/measure.hpp"
#include "probe/measure/random.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

using Word = std::uint32_t;

constexpr std::size_t kBlockBytes = 64;
constexpr std::size_t kPaddingBytes = 9;  // at least

// The fractions of the square roots of the first 8 primes, then of the cube roots of the first 64.
std::vector<Word> derive_constants() {
  const auto fraction = [](double root) {
    return static_cast<Word>(std::ldexp(root - std::floor(root), 32));
  };
  std::vector<int> primes;
  for (int number = 2; primes.size() < 64; ++number) {
    if (std::ranges::all_of(primes, [&](int prime) { return number % prime != 0; })) primes.push_back(number);
  }
  std::vector<Word> words(8 + 64);
  for (std::size_t i = 0; i < words.size(); ++i)
    words[i] = fraction(i < 8 ? std::sqrt(primes[i]) : std::cbrt(primes[i - 8]));
  return words;
}

const std::vector<Word>& constants() {
  static const std::vector<Word> words = derive_constants();
  return words;
}

void compress(std::array<Word, 8>& state, const char* block) {
  using std::rotr;
  std::array<Word, 64> w{};
  for (std::size_t i = 0; i < kBlockBytes; ++i)
    w[i / 4] = w[i / 4] << 8 | static_cast<std::uint8_t>(block[i]);
  for (std::size_t i = 16; i < w.size(); ++i) {
    w[i] = w[i - 16] + (rotr(w[i - 15], 7) ^ rotr(w[i - 15], 18) ^ w[i - 15] >> 3) + w[i - 7] +
           (rotr(w[i - 2], 17) ^ rotr(w[i - 2], 19) ^ w[i - 2] >> 10);
  }
  const Word* keys = &constants()[8];
  std::array<Word, 8> v = state;
  for (std::size_t i = 0; i < w.size(); ++i) {
    const auto [a, b, c, d, e, f, g, h] = v;
    const Word mixed = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + keys[i] + w[i];
    v = {mixed + (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c)),
         a,
         b,
         c,
         d + mixed,
         e,
         f,
         g};
  }
  for (std::size_t i = 0; i < state.size(); ++i) state[i] += v[i];
}

}  // namespace

std::array<Word, 8> sha256_of(std::string message) {
  const std::uint64_t bits = 8 * std::uint64_t{message.size()};
  message.push_back('\x80');
  message.resize(round_up(message.size() + 8, kBlockBytes));
  for (std::size_t i = 0; i < 8; ++i) message[message.size() - 1 - i] = static_cast<char>(bits >> (8 * i));
  std::array<Word, 8> state{};
  std::copy_n(constants().begin(), state.size(), state.begin());
  for (std::size_t at = 0; at < message.size(); at += kBlockBytes) compress(state, &message[at]);
  return state;
}

Problem sha256_problem(Workbench& bench, const std::vector<std::string>& messages, std::size_t count) {
  std::vector<Word> sizes(messages.size());
  std::ranges::transform(messages, sizes.begin(),
                         [](const std::string& message) { return u32(message.size()); });
  const std::size_t stride = round_up(std::ranges::max(sizes) + kPaddingBytes, kBlockBytes);
  std::vector<char> packed(stride * messages.size(), '?');
  for (std::size_t i = 0; i < messages.size(); ++i) std::ranges::copy(messages[i], &packed[i * stride]);

  const DeviceArray<char> bytes(bench, count * stride, packed);
  const DeviceArray<Word> lengths(bench, count, sizes);
  const DeviceArray<Word> table(bench, constants());
  const DeviceArray<Word> digests(bench, count * 8);
  const auto digest = [=](std::size_t index) { return sha256_of(messages[index % messages.size()]); };
  Problem problem{.work = static_cast<double>(count),
                  .size = std::to_string(count) + " messages",
                  .outputs = {digests},
                  .inputs = {bytes, lengths}};
  problem.launch = [=, &bench](const Variant& variant) {
    launch_line(
        bench, variant, divide_up(count, variant.shape.x),
        {bytes.buffer(), lengths.buffer(), u32(stride / 4), u32(count), table.buffer(), digests.buffer()});
  };
  problem.verify = [=](const Variant&) { digests.expect_records(count, digest); };
  problem.time_reference = [=] { return time_each(count, digest); };
  return problem;
}

Plan plan_sha256(Workbench& bench) {
  Random random(1);
  std::vector<std::string> messages(251);
  for (std::string& message : messages) {
    message.resize(random.below(kBlockBytes - kPaddingBytes + 1));
    for (char& byte : message) byte = static_cast<char>(random.next());
  }
  Plan plan{.variants = variants_of(bench, "sha256", {kLineGroups.gpu, {8}}),
            .check_amount = 267,
            .sizing = {256, bench.array_budget_bytes() / kBlockBytes},
            .load = std::bind_front(sha256_problem, std::ref(bench), messages)};
  plan.load_job = std::bind_front(plan.load, 65536);
  return plan;
}

}  // namespace gpucensus
