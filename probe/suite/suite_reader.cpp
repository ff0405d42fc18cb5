// Reads a suite's file. schema/suite.schema.json describes the same format.
#include <fmt/core.h>

#include <algorithm>

#include "probe/files/files.hpp"
#include "probe/suite/value.hpp"
#include "schema/rules/rules.hpp"
#include "schema/suite.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

constexpr std::size_t kLongestSide = 0xFFFFFFFF;

std::vector<std::size_t> read_sides(const SuiteField& field, std::size_t fewest, std::size_t most,
                                    std::size_t shortest = 1) {
  std::vector<std::size_t> sides;
  for (const SuiteField& side : field.items(fewest, most))
    sides.push_back(side.count(shortest, kLongestSide));
  return sides;
}

template <class Table, class Name>
const auto& read_row(const SuiteField& field, const Table& table, Name name) {
  std::vector<std::string_view> names;
  for (const auto& row : table) names.push_back(std::invoke(name, row));
  return table[field.choice(names)];
}

std::string read_suite_name(const SuiteField& field) {
  std::string name = field.text();
  if (!is_suite_name(name)) {
    field.fail(fmt::format("must be up to {} letters, digits, _ and -, beginning with a letter or _",
                           kMaxSuiteName));
  }
  return name;
}

ImageLayout read_image_layout(const SuiteField& field) {
  field.allow_keys({"type", "order", "channel", "size"});
  const ImageTerm type = read_row(field.at("type"), kImageTypes, &ImageTerm::name);
  return {type.code, read_row(field.at("order"), kChannelOrders, &ImageTerm::name).code,
          read_row(field.at("channel"), kChannelTypes, &ImageTerm::name).code,
          read_sides(field.at("size"), type.count, type.count)};
}

Sampler read_sampler(const SuiteField& field) {
  field.allow_keys({"normalized", "addressing", "filter"});
  Sampler sampler;
  const auto names = names_of(Addressing());
  if (const auto given = field.find("normalized")) sampler.normalized = given->flag();
  if (const auto given = field.find("addressing"))
    sampler.addressing = static_cast<Addressing>(given->choice({names.begin(), names.end()}));
  if (const auto given = field.find("filter")) sampler.linear = given->choice({"nearest", "linear"}) == 1;
  if (sampler.addressing >= Addressing::repeat && !sampler.normalized)
    field.fail("it can repeat only with \"normalized\": true");
  return sampler;
}

std::optional<BufferWindow> read_window(const SuiteField& argument) {
  const std::optional<SuiteField> field = argument.find("window");
  if (!field) return std::nullopt;
  const std::vector<SuiteField> both = field->items(2, 2);
  return BufferWindow{both[0].count(0, kMaxTestBytes), both[1].count(1, kMaxTestBytes)};
}

const std::vector<std::string> kMemoryKeys{"in",   "out",    "dtype", "shape", "atol",
                                           "rtol", "window", "image", "ignore"};

MemoryArgument read_memory(const SuiteField& field) {
  constexpr std::size_t kMostAxes = 32;
  field.allow_keys(kMemoryKeys);
  MemoryArgument memory{.window = read_window(field)};
  if (const auto given = field.find("in")) memory.in = given->file();
  if (const auto given = field.find("out")) memory.out = given->file();
  if (const auto given = field.find("ignore")) memory.ignore = given->file();
  if (const auto given = field.find("dtype"))
    memory.dtype = read_row(*given, kElementTypes, &ElementInfo::numpy_name).type;
  if (const auto given = field.find("shape")) memory.shape = read_sides(*given, 1, kMostAxes);
  if (const auto given = field.find("image")) memory.image = read_image_layout(*given);
  const auto atol = field.find("atol");
  const auto rtol = field.find("rtol");
  if (atol || rtol) memory.tolerance = {atol ? atol->non_negative() : 0, rtol ? rtol->non_negative() : 0};

  if ((memory.tolerance || !memory.ignore.empty()) && memory.out.empty())
    field.fail("'atol', 'rtol' and 'ignore' need an 'out' to compare with");
  if (memory.window && memory.image) field.fail("an image has no 'window'");
  if (memory.in.empty() && memory.out.empty() && !(memory.dtype && memory.shape))
    field.fail("give 'in' or 'out', a value such as {\"int\": 1}, or 'dtype' and 'shape' for scratch memory");
  return memory;
}

// The keys that make up an argument by themselves.
const std::vector<std::string>& lone_keys() {
  static const std::vector<std::string> keys = [] {
    std::vector<std::string> list{"bytes", "local_bytes", "null", "sampler"};
    for (const NumericType& type : NumericType::all()) list.push_back(type.name());
    return list;
  }();
  return keys;
}

TestArgument read_lone_argument(const std::string& key, const SuiteField& field) {
  if (key == "bytes") return read_hexadecimal(field);
  if (key == "local_bytes") return LocalMemory{field.count(1, kMaxTestBytes)};
  if (key == "sampler") return read_sampler(field);
  if (const std::optional<NumericType> type = NumericType::named(key)) return read_numbers(*type, field);
  if (!field.flag()) field.fail("must be true");
  return NullPointer();
}

TestArgument read_argument(const SuiteField& field) {
  if (const auto same_as = field.find("same_as")) {
    field.allow_keys({"same_as", "window"});
    return AliasArgument{same_as->count(0, kMaxArguments - 1), read_window(field)};
  }
  std::vector<std::string> keys = lone_keys();
  for (const std::string& key : keys) {
    if (!field.find(key)) continue;
    if (field.json().size() > 1) field.fail("'" + key + "' goes with no other key");
    return read_lone_argument(key, field.at(key));
  }
  keys.insert(keys.begin(), kMemoryKeys.begin(), kMemoryKeys.end());
  keys.emplace_back("same_as");
  field.allow_keys(keys);  // so that a misspelt key of any kind gets its suggestion
  return read_memory(field);
}

void check_argument(const SuiteTest& test, const TestArgument& argument, const SuiteField& field) {
  if (const auto* alias = std::get_if<AliasArgument>(&argument)) {
    const auto* memory =
        alias->same_as < test.args.size() ? std::get_if<MemoryArgument>(&test.args[alias->same_as]) : nullptr;
    if (memory == nullptr) field.at("same_as").fail("must be the index of a buffer or an image");
    if (memory->image && alias->window) field.fail("an image has no 'window'");
  }
  if (api_of(test) == Api::cuda && (field.find("image") || field.find("sampler")))
    field.fail("images and samplers are for OpenCL alone");
}

LaunchRange read_range(const SuiteField& field, const SuiteTest& test) {
  LaunchRange range{read_sides(field.at("global"), 1, 3)};
  const std::size_t count = range.global.size();
  if (const auto given = field.find("offset")) {
    if (api_of(test) == Api::cuda) given->fail("CUDA has no global offset");
    range.offset = read_sides(*given, count, count, 0);
  }
  if (const auto given = field.find("local")) {
    range.local = read_sides(*given, count, count);
    const bool may_be_uneven = contains(test.options, "-cl-std=CL2") || contains(test.options, "-cl-std=CL3");
    for (std::size_t i = 0; i < count && !may_be_uneven; ++i) {
      if (range.global[i] % range.local[i] != 0)
        given->fail(fmt::format("{} does not divide the global size {}", range.local[i], range.global[i]));
    }
  }
  return range;
}

std::string read_need(const SuiteField& field) {
  std::string text = field.text();
  try {
    for (const Term& term : parse_rule(text).terms) {
      if (term.subject == Term::Subject::status || term.subject == Term::Subject::figure)
        field.fail("must be about the device, and not about a workload");
    }
  } catch (const InvalidRule& error) {
    field.fail(error.what());
  }
  return text;
}

SuiteTest read_test(const SuiteField& unnamed) {
  SuiteTest test{.name = read_suite_name(unnamed.at("name"))};
  const SuiteField field(unnamed.json(), "test '" + test.name + "': ");
  field.allow_keys({"name", "source", "kernel", "options", "needs", "global", "local", "offset", "args"});
  test.source = field.at("source").file();
  if (!test.source.ends_with(".cl") && !test.source.ends_with(".cu"))
    field.at("source").fail("must be a .cl file for OpenCL or a .cu file for CUDA");
  if (const auto given = field.find("options")) test.options = given->text();
  if (const auto given = field.find("needs")) {
    for (const SuiteField& need : given->items(0, kMaxRules)) test.needs.push_back(read_need(need));
  }
  if (!field.find("kernel")) {
    for (const char* key : {"global", "local", "offset", "args"}) {
      if (const auto given = field.find(key)) given->fail("needs a 'kernel' to launch");
    }
    return test;
  }
  test.kernel = field.at("kernel").text();
  if (test.kernel.empty()) field.at("kernel").fail("must name a kernel");
  test.range = read_range(field, test);
  const auto args = field.find("args") ? field.at("args").items(0, kMaxArguments) : std::vector<SuiteField>();
  for (const SuiteField& argument : args) test.args.push_back(read_argument(argument));
  for (std::size_t i = 0; i < args.size(); ++i) check_argument(test, test.args[i], args[i]);
  return test;
}

}  // namespace

Api api_of(const SuiteTest& test) { return test.source.ends_with(".cu") ? Api::cuda : Api::opencl; }

Suite parse_suite(std::string_view text) {
  Json json;
  try {
    json = parse_json(without_byte_order_mark(text));
  } catch (const InvalidJson& error) {
    throw InvalidSuite(error.path() + (error.path().empty() ? "" : ": ") + error.what());
  }
  const SuiteField root(json);
  root.allow_keys({"$schema", "suite", "tests"});
  if (const auto schema = root.find("$schema")) schema->text();
  Suite suite{.name = read_suite_name(root.at("suite"))};
  for (const SuiteField& field : root.at("tests").items(1, kMaxSuiteTests)) {
    SuiteTest test = read_test(field);
    if (std::ranges::count(suite.tests, test.name, &SuiteTest::name) != 0)
      throw InvalidSuite(test, "name: an earlier test has it too");
    suite.tests.push_back(std::move(test));
  }
  return suite;
}

Suite read_suite(const std::string& path) {
  try {
    if (std::filesystem::is_directory(path)) throw InvalidSuite("it is a folder; name the suite's JSON file");
    Suite suite = parse_suite(read_file(path, kMaxSuiteFileBytes));
    suite.folder = std::filesystem::path(path).parent_path();
    return suite;
  } catch (const InvalidSuite& mistake) {
    throw InvalidSuite(path + ": " + mistake.what());
  } catch (const std::runtime_error& error) {
    throw InvalidSuite(error.what());
  }
}

}  // namespace gpucensus
