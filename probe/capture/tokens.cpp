// Splits source into tokens, and evaluates conditions by precedence climbing.
#include "probe/capture/tokens.hpp"

#include <span>
#include <utility>

namespace gpucensus {
namespace {

std::size_t token_length(std::string_view text) {
  std::size_t length = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0] && text[length] != '\n')
      length += text[length] == '\\' ? 2 : 1;
    return std::min(text.substr(std::min(length, text.size())).starts_with(text[0]) ? length + 1 : length,
                    text.size());
  }
  const bool is_number = is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]));
  if (is_number || is_name(text)) {
    const auto goes_on = [&](char c) { return is_letter(c) || is_digit(c) || c == (is_number ? '.' : '_'); };
    while (length < text.size() && goes_on(text[length])) ++length;
    return length;
  }
  for (const std::string_view pair : {"&&", "||", "==", "!=", "<=", ">="}) {
    if (text.starts_with(pair)) return 2;
  }
  return 1;
}

struct BinaryOperator {
  std::string_view token;
  int precedence;
  bool (*apply)(std::uint64_t, std::uint64_t);
};

constexpr BinaryOperator kBinaryOperators[] = {
    {"||", 1, [](auto a, auto b) { return a != 0 || b != 0; }},
    {"&&", 2, [](auto a, auto b) { return a != 0 && b != 0; }},
    {"==", 3, [](auto a, auto b) { return a == b; }},
    {"!=", 3, [](auto a, auto b) { return a != b; }},
    {"<", 4, [](auto a, auto b) { return a < b; }},
    {">", 4, [](auto a, auto b) { return a > b; }},
    {"<=", 4, [](auto a, auto b) { return a <= b; }},
    {">=", 4, [](auto a, auto b) { return a >= b; }},
};

class Condition {
 public:
  using Value = std::optional<std::uint64_t>;

  static Value evaluate(const Tokens& tokens, const Macros& macros, int depth) {
    Condition condition(tokens, macros);
    const Value value = condition.expression(0, depth);
    return condition.rest_.empty() ? value : std::nullopt;
  }

 private:
  static constexpr int kDeepest = 16;

  Condition(const Tokens& tokens, const Macros& macros) : rest_(tokens), macros_(macros) {}

  std::string take() {
    if (rest_.empty()) return ";";
    return std::exchange(rest_, rest_.subspan(1)).front();
  }

  Value expression(int above, int depth) {
    Value value = operand(depth);
    while (value && !rest_.empty()) {
      const auto* found = std::ranges::find(kBinaryOperators, rest_.front(), &BinaryOperator::token);
      if (found == std::end(kBinaryOperators) || found->precedence <= above) break;
      take();
      const Value right = expression(found->precedence, depth);
      value = right ? Value(found->apply(*value, *right)) : right;
    }
    return value;
  }

  Value operand(int depth) {
    if (depth > kDeepest) return {};
    const std::string token = take();
    if (token == "!") {
      const Value value = operand(depth + 1);
      return value ? Value(*value == 0) : value;
    }
    if (token == "(") {
      const Value value = expression(0, depth + 1);
      return take() == ")" ? value : std::nullopt;
    }
    if (token == "defined") {
      std::string name = take();
      if (name == "(") {
        name = take();
        take();
      }
      return macros_.contains(name);
    }
    if (!is_name(token)) return parse_integer(trim(token, "uUlL"));
    return macros_.contains(token) ? evaluate(macros_.at(token), macros_, depth + 1) : Value(0);
  }

  std::span<const std::string> rest_;
  const Macros& macros_;
};

}  // namespace

std::vector<Tokens> tokenize(std::string_view text) {
  std::vector<Tokens> lines(1);
  const auto skip_to = [&](std::size_t place) { text.remove_prefix(std::min(place, text.size())); };
  while (!text.empty()) {
    if (text.starts_with("//")) {
      skip_to(text.find('\n'));
    } else if (text.starts_with("/*")) {
      skip_to(text.find("*/", 2));
      skip_to(2);
    } else if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) {
      skip_to(text.find('\n') + 1);
    } else if (contains(kSpaces, text.substr(0, 1))) {
      if (text[0] == '\n' && !lines.back().empty()) lines.emplace_back();
      skip_to(1);
    } else {
      skip_to(lines.back().emplace_back(text.substr(0, token_length(text))).size());
    }
  }
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

bool condition_holds(const Tokens& condition, const Macros& macros) {
  return Condition::evaluate(condition, macros, 0) != 0U;
}

}  // namespace gpucensus
