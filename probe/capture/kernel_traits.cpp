// Looks for types, literals and built-in functions among a kernel's words.
#include "probe/capture/kernel_traits.hpp"

#include "probe/layer/record.hpp"

namespace gpucensus {
namespace {

// The element of a built-in type such as `float4`, with the number that follows its name.
std::optional<std::pair<ElementType, std::size_t>> built_in_type(std::string_view word) {
  for (const ElementInfo& element : kElementTypes) {
    if (!word.starts_with(element.opencl_name)) continue;
    const std::string_view suffix = word.substr(element.opencl_name.size());
    if (suffix.empty()) return {{element.type, 1}};
    for (const std::size_t lanes : {2, 3, 4, 8, 16}) {
      if (suffix == std::to_string(lanes)) return {{element.type, lanes}};
    }
  }
  return {};
}

// Also those in names such as `convert_float4_rte`.
std::set<ElementType> types_among(const Words& words) {
  std::set<ElementType> types;
  for (const std::string& word : words) {
    const bool converts = word.starts_with("convert_") || word.starts_with("as_");
    const std::vector<std::string_view> parts = split(word, "_");
    if (const auto type = built_in_type(converts && parts.size() > 1 ? parts[1] : word))
      types.insert(type->first);
  }
  return types;
}

bool implies_floats(const std::string& word) {
  const bool is_number = is_digit(word[0]) || (word[0] == '.' && word.size() > 1);
  return (is_number && contains(word, ".")) || word.ends_with("_imagef") || word.starts_with("vload_half") ||
         word.starts_with("vstore_half");
}

bool is_approximate_function(const std::string& word) {
  for (const std::string_view prefix : {"native_", "half_", "fast_"}) {
    if (word.starts_with(prefix)) return true;
  }
  return false;
}

ElementType as_unsigned(ElementType type) {
  for (const ElementInfo& other : kElementTypes) {
    if (other.kind == 'u' && other.size_bytes == element_info(type).size_bytes) return other.type;
  }
  return type;
}

}  // namespace

KernelTraits::KernelTraits(const std::map<std::string, std::string>& files, const std::string& options,
                           const std::string& kernel)
    : source_(files, kMainSource, options, {"cl_khr_fp64", "cl_khr_fp16", "__OPENCL_VERSION__"}),
      words_(source_.of_kernel(kernel)),
      types_(types_among(words_)),
      uses_floats_(
          std::ranges::any_of(types_, [](ElementType type) { return element_info(type).kind == 'f'; }) ||
          std::ranges::any_of(words_, implies_floats)),
      is_approximate_(std::ranges::any_of(words_, is_approximate_function) ||
                      contains(options, "-cl-fast-relaxed-math") ||
                      contains(options, "-cl-unsafe-math-optimizations")) {
  // What a device without the extensions would compile.
  const SourceWords plain(files, kMainSource, options, {"__OPENCL_VERSION__"});
  if (!plain.defines(kernel)) return;
  const Words words = plain.reached_from(kernel);
  const std::set<ElementType> types = types_among(words);
  if (types.contains(ElementType::float64)) extensions_.emplace_back("cl_khr_fp64");
  // Halves that are only loaded and stored need no extension.
  if (types.contains(ElementType::float16) && plain.enables("cl_khr_fp16"))
    extensions_.emplace_back("cl_khr_fp16");
}

DeclaredType KernelTraits::declared(const std::string& type_name) const {
  Words words;
  for (const std::string_view name : split(type_name, " *"))
    words.merge(source_.reached_from(std::string(name)));
  DeclaredType type;
  std::set<std::size_t> lanes;
  for (const std::string& word : words) {
    if (const auto found = built_in_type(word)) {
      const bool is_unsigned = words.contains("unsigned") && element_info(found->first).kind == 'i';
      type.elements.insert(is_unsigned ? as_unsigned(found->first) : found->first);
      lanes.insert(found->second);
    }
  }
  const bool is_compound = words.contains("struct") || words.contains("union");
  if (!is_compound && type.elements.size() == 1 && lanes.size() == 1) type.lanes = *lanes.begin();
  return type;
}

}  // namespace gpucensus
