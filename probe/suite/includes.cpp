// Follows #include through the suite's folder. Every other directive is left to the compiler.
#include "probe/suite/includes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "probe/suite/build_options.hpp"
#include "probe/suite/folder.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

namespace fs = std::filesystem;

// Whether a block comment is open at the end of the line.
bool ends_in_comment(std::string_view line, bool in_comment) {
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view pair = line.substr(at, 2);
    if (quote != 0) {
      if (line[at] == quote) quote = 0;
      if (line[at] == '\\') ++at;
    } else if (pair == (in_comment ? "*/" : "/*")) {
      in_comment = !in_comment;
      ++at;
    } else if (!in_comment && pair == "//") {
      break;
    } else if (!in_comment && (line[at] == '"' || line[at] == '\'')) {
      quote = line[at];
    }
  }
  return in_comment;
}

// What follows the block comments with which the line begins.
std::string_view after_comments(std::string_view line, bool in_comment) {
  while (in_comment || trim(line).starts_with("/*")) {
    const std::size_t end = line.find("*/", in_comment ? 0 : line.find("/*") + 2);
    if (end == line.npos) return {};
    line.remove_prefix(end + 2);
    in_comment = false;
  }
  return line;
}

struct Directive {
  std::string_view name;  // empty if the line is none
  std::string_view rest;
};

Directive directive_in(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('#')) return {};
  line = trim(line.substr(1));
  const auto length = static_cast<std::size_t>(std::ranges::find_if_not(line, is_letter) - line.begin());
  return {line.substr(0, length), trim(line.substr(length))};
}

std::string line_directive(std::size_t number, std::string file) {
  std::ranges::replace_if(file, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
  return fmt::format("#line {} \"{}\"\n", number, file);
}

// The user's file and line for a line of the assembled text.
std::string own_line(const std::string& text, std::uint64_t wanted) {
  std::string file;
  std::uint64_t number = 0;
  std::istringstream lines(text);
  for (std::string line; wanted-- > 1 && std::getline(lines, line); ++number) {
    const std::vector<std::string_view> parts = split(line, "\"");
    if (!line.starts_with("#line ") || parts.size() != 2) continue;
    number = parse_integer(directive_in(parts[0]).rest).value_or(1) - 1;
    file = parts[1];
  }
  return fmt::format("{}:{}", file, number);
}

class SourceAssembler {
 public:
  SourceAssembler(fs::path folder, std::vector<fs::path> include_folders, Api api,
                  std::set<std::string>& files)
      : folder_(std::move(folder)), include_folders_(std::move(include_folders)), api_(api), files_(files) {}

  std::string take_text() { return std::move(text_); }

  // Throws std::runtime_error.
  void add_file(const std::string& file) {
    constexpr std::size_t kMostIncludes = 4096;
    constexpr std::size_t kDeepestInclude = 64;
    // A file may include itself once, as a template does. In any other cycle, its guard would skip it.
    const bool includes_itself = !open_.empty() && open_.back() == file;
    if (std::ranges::count(open_, file) > (includes_itself ? 1 : 0)) return;
    if (++count_ > kMostIncludes || open_.size() == kDeepestInclude)
      throw std::runtime_error(
          fmt::format("it has over {} includes, or they nest over {} deep", kMostIncludes, kDeepestInclude));
    const std::string content = read_within(folder_, file, kMaxSourceBytes);
    if (std::ranges::count(content, '\0') != 0) throw std::runtime_error("'" + file + "' is not UTF-8 text");
    files_.insert(file);
    open_.push_back(file);
    add_lines(without_byte_order_mark(content), file);
    open_.pop_back();
    if (text_.size() > kMaxSourceBytes)
      throw std::runtime_error(
          fmt::format("with its includes it is larger than {} MiB", kMaxSourceBytes >> 20));
  }

 private:
  void add_lines(std::string_view rest, const std::string& file) {
    const int outer_depth = depth_;
    bool in_comment = false;
    bool is_continued = false;
    bool has_guard = false;
    bool has_included = false;
    bool needs_number = true;
    for (std::size_t number = 1; !rest.empty(); ++number) {
      std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      if (line.ends_with('\r')) line.remove_suffix(1);  // so that a checkout on Windows has the same digest
      const bool begins_afresh = !in_comment && !is_continued;
      if (begins_afresh && std::exchange(needs_number, false)) text_ += line_directive(number, file);
      const Directive directive = is_continued ? Directive() : directive_in(after_comments(line, in_comment));
      const std::string_view comment_end = in_comment ? "*/\n" : "";  // for a line that is replaced
      in_comment = ends_in_comment(line, in_comment);
      is_continued = line.ends_with('\\');

      if (directive.name.starts_with("if")) ++depth_;
      if (directive.name == "endif") --depth_;
      // A #line within a branch that is not taken has no effect, so each branch's end repeats it.
      if (directive.name == "endif" || directive.name.starts_with("el")) needs_number = has_included;
      if (directive.name == "include") {
        text_ += comment_end;
        add_include(directive.rest, file, number);
        text_ += line_directive(number, file);
        has_included = true;
        line = in_comment ? "/*" : "";
      } else if (directive.name == "pragma" && directive.rest.starts_with("once") && depth_ == outer_depth &&
                 !has_guard) {
        text_ += comment_end;
        text_ += fmt::format("#ifndef ONCE_{0}\n#define ONCE_{0}\n{1}", short_hash(file),
                             line_directive(number, file));
        has_guard = true;
        line = in_comment ? "/*" : "";
      }
      text_.append(line).push_back('\n');
    }
    text_ += has_guard ? "\n#endif\n" : "\n";
  }

  void add_include(std::string_view operand, const std::string& file, std::size_t number) {
    std::optional<std::string> found;
    try {
      found = find_include(operand, file);
    } catch (const std::runtime_error& error) {
      const std::string cause = fmt::format("{}:{}: {}", file, number, error.what());
      if (depth_ == 0) throw std::runtime_error(cause);
      text_ += fmt::format("#error {}{}\n", kBadIncludeMark, tidy(cause));
      return;
    }
    if (found) return add_file(*found);
    text_ += fmt::format("#include {}\n", operand.substr(0, operand.find_first_of("\">", 1) + 1));
  }

  // Nothing if the file may be one of the CUDA Toolkit's.
  std::optional<std::string> find_include(std::string_view operand, const fs::path& includer) const {
    const std::size_t end = operand.find(operand.starts_with('<') ? '>' : '"', 1);
    if ((!operand.starts_with('<') && !operand.starts_with('"')) || end == operand.npos)
      throw std::runtime_error("#include takes a file's name here, and no macro");
    const std::string name(operand.substr(1, end - 1));
    std::vector<fs::path> folders = include_folders_;
    folders.insert(operand.starts_with('"') ? folders.begin() : folders.end(), includer.parent_path());
    folders.emplace_back();
    for (const fs::path& folder : folders) {
      const fs::path file = (folder / name).lexically_normal();
      if (!leaves_folder(file) && fs::is_regular_file(path_within(folder_, file))) return file.string();
    }
    if (leaves_folder(name)) throw std::runtime_error(name + " is not within the suite's folder");
    if (api_ == Api::cuda) return std::nullopt;
    throw std::runtime_error("there is no file " + name);
  }

  fs::path folder_;
  std::vector<fs::path> include_folders_;
  Api api_;
  std::set<std::string>& files_;
  std::string text_;
  std::vector<std::string> open_;  // the files that are being included
  std::size_t count_ = 0;
  int depth_ = 0;  // of #if
};

}  // namespace

std::string with_own_lines(std::string_view log, const UserSource& source) {
  constexpr std::string_view kUnnamed = "<kernel>:";
  std::string named;
  for (std::size_t at = 0; (at = log.find(kUnnamed)) != log.npos;) {
    named += log.substr(0, at);
    log.remove_prefix(at + kUnnamed.size());
    const std::string_view digits = log.substr(0, log.find_first_not_of(kDigits));
    named += own_line(source.text, parse_integer(digits).value_or(0));
    log.remove_prefix(digits.size());
  }
  return named.append(log);
}

UserSource assemble_user_source(const fs::path& folder, const SuiteTest& test, std::set<std::string>& files) {
  UserSource source{.file = fs::path(test.source).lexically_normal(), .options = option_words(test.options)};
  const std::vector<fs::path> include_folders = take_include_folders(source.options);
  for (const fs::path& one : include_folders) {
    if (leaves_folder(one))
      throw InvalidSuite(test, "options: -I " + one.string() + " leaves the suite's folder");
  }
  SourceAssembler assembler(folder, include_folders, api_of(test), files);
  try {
    assembler.add_file(source.file);
  } catch (const std::runtime_error& error) {
    throw InvalidSuite(test, std::string("source: ") + error.what());
  }
  source.text = assembler.take_text();
  return source;
}

}  // namespace gpucensus
