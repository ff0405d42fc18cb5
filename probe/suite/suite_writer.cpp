// Writes a suite's file, laid out for a person to edit.
#include <fmt/format.h>

#include "probe/suite/value.hpp"

namespace gpucensus {
namespace {

struct ArgumentJson {
  static void add_window(const std::optional<BufferWindow>& window, OrderedJson& json) {
    if (window) json["window"] = {window->offset, window->size};
  }

  OrderedJson operator()(const MemoryArgument& memory) const {
    OrderedJson json = OrderedJson::object();
    if (!memory.in.empty()) json["in"] = memory.in;
    if (!memory.out.empty()) json["out"] = memory.out;
    if (!memory.ignore.empty()) json["ignore"] = memory.ignore;
    if (memory.dtype) json["dtype"] = element_info(*memory.dtype).numpy_name;
    if (memory.shape) json["shape"] = *memory.shape;
    if (memory.tolerance) json.update({{"atol", memory.tolerance->atol}, {"rtol", memory.tolerance->rtol}});
    add_window(memory.window, json);
    if (const std::optional<ImageLayout>& image = memory.image) {
      json["image"] = {{"type", find_image_term(kImageTypes, image->type)->name},
                       {"order", find_image_term(kChannelOrders, image->order)->name},
                       {"channel", find_image_term(kChannelTypes, image->channel)->name},
                       {"size", image->size}};
    }
    return json;
  }
  OrderedJson operator()(const AliasArgument& alias) const {
    OrderedJson json{{"same_as", alias.same_as}};
    add_window(alias.window, json);
    return json;
  }
  OrderedJson operator()(const ValueArgument& value) const { return value_json(value); }
  OrderedJson operator()(const LocalMemory& local) const { return {{"local_bytes", local.size_bytes}}; }
  OrderedJson operator()(const NullPointer&) const { return {{"null", true}}; }
  OrderedJson operator()(const Sampler& sampler) const {
    return {{"sampler",
             {{"normalized", sampler.normalized},
              {"addressing", name_of(sampler.addressing)},
              {"filter", sampler.linear ? "linear" : "nearest"}}}};
  }
};

// JSON on one line, with a space after each comma and colon.
std::string spaced_json(const OrderedJson& json) {
  if (!json.is_structured()) return json.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
  std::vector<std::string> parts;
  for (const auto& [key, value] : json.items())
    parts.push_back((json.is_object() ? '"' + key + "\": " : "") + spaced_json(value));
  return json.is_object() ? fmt::format("{{{}}}", fmt::join(parts, ", "))
                          : fmt::format("[{}]", fmt::join(parts, ", "));
}

std::string test_text(const SuiteTest& test) {
  std::vector<std::string> lines;
  const auto add = [&](std::string_view key, const auto& value) {
    if (!value.empty()) lines.push_back(fmt::format("\"{}\": {}", key, spaced_json(value)));
  };
  add("name", test.name);
  add("source", test.source);
  add("kernel", test.kernel);
  add("options", test.options);
  add("needs", test.needs);
  add("global", test.range.global);
  add("local", test.range.local);
  add("offset", test.range.offset);
  std::vector<std::string> args;
  args.reserve(test.args.size());
  for (const TestArgument& argument : test.args)
    args.push_back(spaced_json(std::visit(ArgumentJson(), argument)));
  if (!args.empty())
    lines.push_back(fmt::format("\"args\": [\n        {}\n      ]", fmt::join(args, ",\n        ")));
  return fmt::format("    {{\n      {}\n    }}", fmt::join(lines, ",\n      "));
}

}  // namespace

std::string suite_text(const Suite& suite) {
  std::vector<std::string> tests(suite.tests.size());
  std::ranges::transform(suite.tests, tests.begin(), test_text);
  return fmt::format("{{\n  \"suite\": {},\n  \"tests\": [\n{}\n  ]\n}}\n", spaced_json(suite.name),
                     fmt::join(tests, ",\n"));
}

}  // namespace gpucensus
