// Follows #include lines through the folders that -I names.
#include "probe/layer/sources.hpp"

#include <filesystem>
#include <fstream>
#include <optional>
#include <set>

#include "probe/layer/record.hpp"
#include "probe/suite/build_options.hpp"
#include "probe/suite/suite.hpp"
#include "schema/text.hpp"

namespace gpucensus::layer {
namespace {

namespace fs = std::filesystem;

void add_option(std::string& options, const std::string& more) {
  options += (options.empty() || more.empty() ? "" : " ") + more;
}

// The file that an #include line names, or nothing for any other line.
std::string_view included_name(std::string_view line) {
  for (const std::string_view word : {"#", "include"}) {
    line = trim(line);
    if (!line.starts_with(word)) return {};
    line.remove_prefix(word.size());
  }
  line = trim(line);
  if (!line.starts_with('"') && !line.starts_with('<')) return {};
  const std::size_t end = line.find_first_of("\">", 1);
  return end == std::string_view::npos ? std::string_view() : line.substr(1, end - 1);
}

std::string rename_includes(std::string_view text, const auto& new_name) {
  std::string renamed;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    const std::string_view name = included_name(line);
    const std::optional<std::string> other = name.empty() ? std::nullopt : new_name(std::string(name));
    if (other) {
      const std::size_t start = name.data() - line.data();
      renamed.append(line, 0, start - 1).append('"' + *other + '"').append(line, start + name.size() + 1);
    } else {
      renamed += line;
    }
  }
  return renamed;
}

std::string unused_name(std::string name, const Texts& taken) {
  while (name == kMainSource || taken.contains(name)) name.insert(name.begin(), '_');
  return name;
}

class HeaderSearch {
 public:
  HeaderSearch(std::vector<fs::path> folders, const Texts& embedded, Texts& found)
      : folders_(std::move(folders)), embedded_(embedded), found_(found) {}

  // A header that is not found is left to the compiler: the line may be under an #if that is false.
  std::string follow(const std::string& text, const fs::path& own_folder) {
    return rename_includes(text, [&](const std::string& name) -> std::optional<std::string> {
      if (embedded_.contains(name)) return keep(name, [&] { return embedded_.at(name); });
      std::vector<fs::path> folders{own_folder};
      folders.insert(folders.end(), folders_.begin(), folders_.end());
      for (const fs::path& folder : folders) {
        std::error_code error;
        const fs::path path = fs::canonical(folder / name, error);
        if (error || !fs::is_regular_file(path, error) || fs::file_size(path, error) > kMaxSourceBytes)
          continue;
        return keep(path, [&] {
          std::ifstream file(path, std::ios::binary);
          return std::string(std::istreambuf_iterator<char>(file), {});
        });
      }
      return {};
    });
  }

 private:
  template <class Read>
  std::string keep(const fs::path& origin, const Read& read) {
    if (names_.contains(origin)) return names_[origin];
    const std::string name = names_[origin] = unused_name(origin.filename(), found_);
    std::string& text = found_[name];  // takes the name first, since headers may include each other
    text = follow(read(), origin.parent_path());
    return name;
  }

  std::vector<fs::path> folders_;
  const Texts& embedded_;
  Texts& found_;
  std::map<fs::path, std::string> names_;
};

}  // namespace

Unit gather_unit(const std::string& source, const std::string& options, const Texts& embedded_headers) {
  Unit unit;
  std::vector<std::string> words = option_words(options);
  std::vector<fs::path> folders = take_include_folders(words);
  for (const std::string& word : words) add_option(unit.options, word);
  folders.emplace_back(".");
  unit.text = HeaderSearch(folders, embedded_headers, unit.headers).follow(source, folders.front());
  return unit;
}

Unit join_units(const std::vector<Unit>& units, const std::string& link_options) {
  Unit whole;
  std::set<std::string> options_seen;
  for (const Unit& unit : units) {
    if (options_seen.insert(unit.options).second) add_option(whole.options, unit.options);
    // A header that an earlier unit has too is shared. Another one of the same name is renamed.
    Texts names;
    for (const auto& [name, text] : unit.headers) {
      const bool shared = whole.headers.contains(name) && whole.headers[name] == text;
      whole.headers.try_emplace(names[name] = shared ? name : unused_name(name, whole.headers));
    }
    const auto new_name = [&](const std::string& name) {
      return names.contains(name) ? std::optional(names[name]) : std::nullopt;
    };
    for (const auto& [name, text] : unit.headers)
      whole.headers[names[name]] = rename_includes(text, new_name);
    whole.text += rename_includes(unit.text, new_name) + '\n';
  }
  for (const std::string& word : option_words(link_options)) {
    if (word.starts_with("-cl-")) add_option(whole.options, word);  // the others are for a linker alone
  }
  return whole;
}

}  // namespace gpucensus::layer
