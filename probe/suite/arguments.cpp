// A driver that is given the wrong kind of argument may crash, so each is checked first.
#include "probe/suite/arguments.hpp"

#include <fmt/core.h>

#include "probe/suite/value.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

using ParameterKind = Parameter::Kind;

std::string_view kind_words(ParameterKind kind) {
  constexpr std::array kWords{
      "a buffer or a 64-bit value", "a buffer", "local memory", "an image", "a sampler", "a value"};
  return kWords.at(static_cast<std::size_t>(kind));
}

ParameterKind kind_of(const SuiteTest& test, const TestArgument& argument) {
  if (const auto* alias = std::get_if<AliasArgument>(&argument))
    return kind_of(test, test.args[alias->same_as]);
  if (const auto* memory = std::get_if<MemoryArgument>(&argument))
    return memory->image ? ParameterKind::image : ParameterKind::buffer;
  if (std::holds_alternative<NullPointer>(argument)) return ParameterKind::buffer;
  if (std::holds_alternative<LocalMemory>(argument)) return ParameterKind::local_memory;
  return std::holds_alternative<Sampler>(argument) ? ParameterKind::sampler : ParameterKind::value;
}

// The type of a value, or of a pointer's elements. Nothing for a struct or a typedef.
std::optional<NumericType> numeric_type(const Parameter& parameter) {
  std::string name(trim(parameter.type, "* "));
  if (name.starts_with("unsigned ")) name.replace(0, name.find(' ') + 1, "u");
  return NumericType::named(name);
}

// A sign does not count, since `{"int": 8}` for a uint is common and harmless.
bool are_alike(ElementType one, ElementType other) {
  return element_info(one).size_bytes == element_info(other).size_bytes &&
         (element_info(one).kind == 'f') == (element_info(other).kind == 'f');
}

std::string value_mistake(const ValueArgument& value, const Parameter& parameter, Api api) {
  const std::optional<NumericType> given = type_of(value);
  const std::optional<NumericType> taken = numeric_type(parameter);
  if (given && taken && (given->length != taken->length || !are_alike(given->element, taken->element)))
    return fmt::format("the kernel takes {}, not {}", parameter.type, given->name());
  const std::size_t size = value_bytes(value, api).size();
  if (parameter.size_bytes != 0 && parameter.size_bytes != size)
    return fmt::format("the kernel takes {} bytes, not {}", parameter.size_bytes, size);
  return {};
}

// NumPy's default types are float64 and int64, which few kernels take. Bytes may stand for anything.
std::string elements_mistake(const LoadedMemory& memory, const Parameter& parameter) {
  const std::optional<NumericType> taken = numeric_type(parameter);
  if (!taken || parameter.kind != ParameterKind::buffer || element_info(taken->element).size_bytes == 1)
    return {};
  for (const ElementType type : {memory.in ? memory.in->type : memory.type, memory.type}) {
    if (element_info(type).size_bytes == 1 || are_alike(type, taken->element)) continue;
    return fmt::format(
        R"(the kernel takes {0}, and the file holds {1}. If that is meant, add "dtype": "{1}")",
        parameter.type, element_info(type).numpy_name);
  }
  return {};
}

std::string argument_mistake(const LoadedTest& loaded, std::size_t index, const Parameter& parameter) {
  const TestArgument& argument = loaded.test.args[index];
  const ParameterKind given = kind_of(loaded.test, argument);
  // A typedef hides that a parameter is a sampler.
  const bool may_be_sampler =
      given == ParameterKind::sampler && parameter.kind == ParameterKind::value && !numeric_type(parameter);
  if (parameter.kind != ParameterKind::unknown && parameter.kind != given && !may_be_sampler) {
    return fmt::format("the kernel takes {}{}, not {}", kind_words(parameter.kind),
                       parameter.type.empty() ? "" : " (" + parameter.type + ')', kind_words(given));
  }
  if (const auto* value = std::get_if<ValueArgument>(&argument))
    return value_mistake(*value, parameter, api_of(loaded.test));
  const auto* memory = std::get_if<MemoryArgument>(&argument);
  return memory != nullptr && !memory->dtype ? elements_mistake(loaded.memory.at(index), parameter) : "";
}

}  // namespace

void check_arguments(const LoadedTest& loaded, const std::vector<Parameter>& parameters) {
  const SuiteTest& test = loaded.test;
  std::vector<std::size_t> passed;
  for (std::size_t i = 0; i < test.args.size(); ++i) {
    if (api_of(test) != Api::cuda || !std::holds_alternative<LocalMemory>(test.args[i])) passed.push_back(i);
  }
  if (passed.size() != parameters.size())
    throw UserMistake(
        fmt::format("args: the kernel takes {}, and the test gives {}", parameters.size(), passed.size()));
  for (std::size_t i = 0; i < passed.size(); ++i) {
    if (const std::string mistake = argument_mistake(loaded, passed[i], parameters[i]); !mistake.empty())
      throw UserMistake(fmt::format("args[{}]: {}", passed[i], mistake));
  }
}

std::string value_bytes(const ValueArgument& value, Api api) {
  const std::optional<NumericType> type = type_of(value);
  const bool is_padded = api == Api::opencl && type && type->length == 3;
  return value.bytes + std::string(is_padded ? value.bytes.size() / 3 : 0, '\0');
}

}  // namespace gpucensus
