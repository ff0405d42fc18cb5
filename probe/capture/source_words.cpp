// Keeps the lines that the preprocessor would, and notes the words of each macro, function and type.
#include "probe/capture/source_words.hpp"

#include "probe/suite/build_options.hpp"

namespace gpucensus {
namespace {

struct Branch {
  bool active;
  bool decided;  // no later #elif or #else can be active
};

}  // namespace

SourceWords::SourceWords(const std::map<std::string, std::string>& files, const std::string& main_file,
                         const std::string& options, const Words& predefined) {
  for (const std::string& name : predefined) define({name, "1"});
  const std::vector<std::string> words = option_words(options);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with("-D")) continue;
    std::string definition(words[i] == "-D" && i + 1 < words.size() ? words[++i] : words[i].substr(2));
    if (!contains(definition, "=")) definition += "=1";
    definition[definition.find('=')] = ' ';
    std::erase(definition, '"');
    for (const Tokens& line : tokenize(definition)) define(line);
  }
  read_file(files, main_file);
  index_declarations();
}

void SourceWords::define(const Tokens& name_and_body) {
  const Tokens& body = macros_[name_and_body.front()] = {name_and_body.begin() + 1, name_and_body.end()};
  definitions_[name_and_body.front()].insert(body.begin(), body.end());
}

void SourceWords::read_file(const std::map<std::string, std::string>& files, const std::string& name) {
  if (!files.contains(name) || !files_read_.insert(name).second) return;
  std::vector<Branch> branches{{true, true}};
  for (const Tokens& line : tokenize(files.at(name))) {
    const bool active = branches.back().active;
    if (line[0] != "#" || line.size() < 2) {
      if (active) code_.insert(code_.end(), line.begin(), line.end());
      continue;
    }
    const std::string& directive = line[1];
    const Tokens rest(line.begin() + 2, line.end());
    const auto holds = [&] {
      if (!directive.ends_with("def")) return directive == "else" || condition_holds(rest, macros_);
      return (!rest.empty() && macros_.contains(rest[0])) != directive.ends_with("ndef");
    };
    if (directive.starts_with("if")) branches.push_back({false, !active});
    if (directive.starts_with("if") || directive.starts_with("el")) {
      branches.back().active = !branches.back().decided && holds();
      branches.back().decided |= branches.back().active;
    } else if (directive == "endif") {
      if (branches.size() > 1) branches.pop_back();
    } else if (active && !rest.empty()) {
      if (directive == "define") define(rest);
      if (directive == "pragma") pragma_words_.insert(rest.begin(), rest.end());
      if (directive == "undef") macros_.erase(rest[0]);
      if (directive == "include") read_file(files, std::string(trim(rest[0], "\"")));
    }
  }
}

// A declaration ends with a semicolon or a function's closing brace. It defines each outermost name that
// comes before a bracket, a brace, `=` or the semicolon.
void SourceWords::index_declarations() {
  Words names;
  Words words;
  int depth = 0;
  bool is_function = false;
  for (std::size_t i = 0; i < code_.size(); ++i) {
    const std::string& token = code_[i];
    words.insert(token);
    if (depth == 0 && i > 0 && contains("([{=;", token)) {
      if (is_name(code_[i - 1]) && code_[i - 1] != "struct" && code_[i - 1] != "__attribute__")
        names.insert(code_[i - 1]);
      if (token == "{") is_function = code_[i - 1] == ")" && !words.contains("typedef");
    }
    if (token == "(" || token == "{") ++depth;
    if (token == ")" || token == "}") depth = std::max(depth - 1, 0);
    if (depth == 0 && (token == ";" || (token == "}" && is_function))) {
      for (const std::string& name : names) definitions_[name].insert(words.begin(), words.end());
      names.clear();
      words.clear();
    }
  }
}

Words SourceWords::reached_from(const std::string& name) const {
  Words reached{name};
  for (Tokens waiting{name}; !waiting.empty();) {
    const auto found = definitions_.find(waiting.back());
    waiting.pop_back();
    if (found == definitions_.end()) continue;
    for (const std::string& word : found->second) {
      if (reached.insert(word).second) waiting.push_back(word);
    }
  }
  return reached;
}

Words SourceWords::of_kernel(const std::string& kernel) const {
  if (defines(kernel)) return reached_from(kernel);
  Words all(code_.begin(), code_.end());
  for (const auto& [name, words] : definitions_) all.insert(words.begin(), words.end());
  return all;
}

}  // namespace gpucensus
