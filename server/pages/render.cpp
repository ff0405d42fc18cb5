// Parses the templates once, and gives them their functions.
#include "server/pages/render.hpp"

#include <fmt/core.h>

#include <inja/inja.hpp>

#include "schema/display.hpp"
#include "schema/workloads.hpp"
#include "server/api/parameters.hpp"
#include "server/embedded_files.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/words.hpp"

namespace gpucensus::pages {
namespace {

using Arguments = inja::Arguments;

constexpr std::size_t kLongestUnfoldedProperty = 200;

// Null is empty.
std::string_view text(const Json* value) { return value->is_null() ? "" : value->get<std::string_view>(); }

struct Function {
  const char* name;
  int arguments;
  Json (*call)(Arguments&);
};

// inja escapes strings but prints lists and objects as they are, so none of these gives one.
constexpr Function kFunctions[] = {
    {"word", 1, [](Arguments& a) -> Json { return word(text(a[0])); }},
    {"whole", 1, [](Arguments& a) -> Json { return count(std::round(a[0]->get<double>())); }},
    {"figure", 1, [](Arguments& a) -> Json { return a[0]->is_null() ? "" : format_figure(*a[0]); }},
    {"percent", 1, [](Arguments& a) -> Json { return percent(*a[0]); }},
    {"spread", 1, [](Arguments& a) -> Json { return spread(*a[0]); }},
    {"bytes", 1, [](Arguments& a) -> Json { return format_bytes(*a[0]); }},
    {"count", 1, [](Arguments& a) -> Json { return count(*a[0]); }},
    {"count", 2,
     [](Arguments& a) -> Json {
       return fmt::format("{} {}{}", count(*a[0]), text(a[1]), *a[0] == 1 ? "" : "s");
     }},
    {"date", 1, [](Arguments& a) -> Json { return text(a[0]).substr(0, sizeof "YYYY-MM-DD" - 1); }},
    {"width", 2,
     [](Arguments& a) -> Json {
       return fmt::format("{:.1f}%", *a[1] == 0 ? 0 : 100 * a[0]->get<double>() / a[1]->get<double>());
     }},
    {"adding", 3, [](Arguments& a) -> Json { return adding(*a[0], text(a[1]), text(a[2])); }},
    {"removing", 3, [](Arguments& a) -> Json { return removing(text(a[0]), text(a[1]), text(a[2])); }},
    {"replacing", 3, [](Arguments& a) -> Json { return replacing(text(a[0]), text(a[1]), text(a[2])); }},
};

class Templates {
 public:
  Templates() {
    environment_.set_html_autoescape(true);
    environment_.set_search_included_templates_in_files(false);
    for (const Function& function : kFunctions) {
      environment_.add_callback(function.name, function.arguments, function.call);
    }
    for (const EmbeddedFile& file : web_files()) {
      if (!file.name.ends_with(".html")) continue;
      const std::string_view name = file.name.substr(0, file.name.find('.'));
      parsed_[name] = environment_.parse(unindented(file.bytes));
      environment_.include_template(std::string(file.name), parsed_[name]);
    }
  }

  // Safe on any thread: rendering changes nothing here.
  std::string render(std::string_view name, const Json& data) {
    std::ostringstream page;
    environment_.render_to(page, parsed_.at(name), data);
    return std::move(page).str();
  }

 private:
  static std::string unindented(std::string_view source) {
    std::string result;
    for (const char c : source) {
      if (c != ' ' || !result.ends_with('\n')) result += c;
    }
    return result;
  }

  inja::Environment environment_;
  std::map<std::string_view, inja::Template> parsed_;
};

}  // namespace

http::Response render(std::string_view name, Json data, int status) {
  static Templates templates;
  Json& page = data["page"];
  page.emplace("trust", "");
  page["name"] = name;
  page["build"] = build_tag();
  page["version"] = GPUCENSUS_VERSION;
  page["workloads"] = kWorkloads.size();
  return {status, "text/html; charset=utf-8", templates.render(name, data)};
}

http::Response render(std::string_view name, Json data, const Address& address, int status) {
  Json& page = data["page"];
  page["path"] = address.path;
  page["here"] = address.text();
  page["twin"] = address.twin();
  page["q"] = address.query.get("q");
  page["continued"] = !address.query.get("cursor").empty();
  page["trust"] = api::flag_of(address.query, "trusted") ? "?trusted=true" : "";
  Json& fields = page["fields"] = Json::array();
  for (const auto& [field, value] : address.query) {
    if (field != "cursor" && !value.empty()) fields.push_back({{"name", field}, {"value", value}});
  }
  return render(name, std::move(data), status);
}

Json property_cell(std::string_view name, const Property& value) {
  std::string shown = format_property(name, value);
  Json cell;
  cell["long"] = shown.size() > kLongestUnfoldedProperty;
  cell["text"] = std::move(shown);
  return cell;
}

Json property_rows(const Properties& properties) {
  Json rows = Json::array();
  for (const auto& [name, value] : properties) rows.emplace_back(property_cell(name, value))["name"] = name;
  return rows;
}

Json grouped(Json items) {
  Json groups = Json::array();
  for (Json& item : items) {
    if (groups.empty() || groups.back()["name"] != item["group"]) groups.push_back({{"name", item["group"]}});
    groups.back()["items"].push_back(std::move(item));
  }
  return groups;
}

http::Response refusal(const http::Problem& problem) {
  return render("notice", {{"title", http::title_of(problem.status)}, {"text", problem.what()}},
                problem.status);
}

}  // namespace gpucensus::pages
