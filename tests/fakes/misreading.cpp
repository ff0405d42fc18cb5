// Edits a program's source as the fake's faults ask.
#include "tests/fakes/misreading.hpp"

#include <cctype>
#include <fstream>
#include <sstream>

#include "tests/fakes/faults.hpp"

namespace fake {
namespace {

// The end of the names, numbers and brackets that follow each other from `at` on, as in `(float)row[i].x`.
size_t end_of_operand(const std::string& line, size_t at) {
  for (int depth = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (c == '(' || c == '[') {
      ++depth;
    } else if (depth > 0) {
      if (c == ')' || c == ']') --depth;
    } else if (line.compare(at, 2, "->") == 0) {
      ++at;
    } else if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '_' && c != '.' && c != '#') {
      break;
    }
  }
  return at;
}

// The kernels are formatted, so every division has a space on each side.
std::string wrap_divisors(const std::string& source, const std::string& macro) {
  const std::string division = " / ";
  std::istringstream lines(source);
  std::string wrapped;
  for (std::string line; std::getline(lines, line); wrapped += line + '\n') {
    if (line.starts_with("#if") || line.starts_with("#elif")) continue;
    for (size_t at = line.find(division); at != std::string::npos; at = line.find(division, at)) {
      at += division.size();
      const size_t end = end_of_operand(line, at);
      if (end != at) line.insert(end, ")").insert(at, macro + '(');
    }
  }
  return wrapped;
}

}  // namespace

std::string misread(std::string source) {
  if (const auto wrong = fault("replace"); wrong && source.find(*wrong) != std::string::npos) {
    source.replace(source.find(*wrong), wrong->size(), fault("with").value());
  }
  if (const auto macro = fault("divisors")) source = wrap_divisors(source, *macro);
  if (const auto names = fault("forbidden")) source.insert(0, "#pragma GCC poison " + *names + '\n');
  if (fault("embedded")) source.insert(0, "#define long no_64_bits\n#define ulong no_64_bits\n");
  if (const auto path = fault("header")) {
    std::ostringstream header;
    header << std::ifstream(*path).rdbuf() << '\n';
    source.insert(0, header.str());
  }
  return source;
}

}  // namespace fake
