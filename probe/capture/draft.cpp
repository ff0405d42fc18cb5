// Describes each recorded argument in a suite's terms.
#include "probe/capture/draft.hpp"

#include <fmt/core.h>

#include "probe/capture/element_type.hpp"
#include "probe/files/files.hpp"

namespace gpucensus {
namespace {

using ArgumentKind = RecordedArgument::Kind;

KernelTraits read_traits(const SpooledLaunch& spooled) {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(spooled.folder / kSourceFolder))
    files[entry.path().filename()] = read_file(entry.path(), kMaxSourceBytes);
  return {files, spooled.launch.options, spooled.launch.kernel};
}

ValueArgument typed_value(const RecordedArgument& argument, const DeclaredType& declared) {
  const std::string bytes(argument.value.begin(), argument.value.end());
  if (declared.lanes == 0) return {{}, bytes};
  const ElementInfo& element = element_info(*declared.elements.begin());
  if (bytes.size() != element.size_bytes * (declared.lanes == 3 ? 4 : declared.lanes)) return {{}, bytes};
  return {element.type, bytes.substr(0, element.size_bytes * declared.lanes)};
}

// Images are rows of texels of channels, as NumPy's users expect.
Shape shape_of(const RecordedMemory& memory, ElementType type) {
  const std::size_t element_bytes = element_info(type).size_bytes;
  if (!memory.is_image()) return {memory.size_bytes / element_bytes};
  Shape shape(memory.image.size.rbegin(), memory.image.size.rend());
  shape.push_back(memory.image.texel_bytes() / element_bytes);
  return shape;
}

// A vector of three takes the room of four, and a driver may write anything to the last.
Array fourth_lanes(std::size_t count) {
  Array mask{ElementType::uint8, {count}, std::string(count, '\0')};
  for (std::size_t i = 3; i < count; i += 4) mask.bytes[i] = 1;
  return mask;
}

Rounding rounding_of(const RecordedLaunch& launch, const KernelTraits& kernel) {
  const bool filters = kernel.filters_images() || std::ranges::any_of(launch.args, [](const auto& argument) {
                         return argument.kind == ArgumentKind::sampler && argument.sampler.linear;
                       });
  if (filters && std::ranges::any_of(launch.memories, &RecordedMemory::is_image)) return Rounding::filtered;
  if (!kernel.uses_floats()) return Rounding::none;
  return kernel.is_approximate() ? Rounding::approximate : Rounding::floats;
}

std::vector<std::string> needs_of(const RecordedLaunch& launch, const KernelTraits& kernel) {
  constexpr std::size_t kUsualGroup = 64;  // nearly every GPU runs groups of this size
  std::vector<std::string> needs;
  for (const std::string& extension : kernel.extensions()) needs.push_back("ext:" + extension);
  if (std::ranges::any_of(launch.memories, &RecordedMemory::is_image))
    needs.emplace_back("CL_DEVICE_IMAGE_SUPPORT=true");
  std::size_t group = 1;
  for (const std::size_t side : launch.range.local) group *= side;
  if (group > kUsualGroup) needs.push_back(fmt::format("CL_DEVICE_MAX_WORK_GROUP_SIZE>={}", group));
  return needs;
}

class Drafter {
 public:
  Drafter(const SpooledLaunch& spooled, Staging& staging)
      : folder_(spooled.folder), launch_(spooled.launch), kernel_(read_traits(spooled)), staging_(staging) {}

  Draft draft(const std::string& name) {
    draft_.device = launch_.device;
    draft_.seen_to_finish = std::filesystem::exists(folder_ / kFinishedFile);
    draft_.test = {name,
                   staging_.add_source(folder_ / kSourceFolder, launch_.source_id),
                   launch_.kernel,
                   launch_.options,
                   needs_of(launch_, kernel_),
                   launch_.range};
    for (std::size_t i = 0; i < launch_.args.size(); ++i) draft_.test.args.push_back(describe(i));
    return draft_;
  }

 private:
  TestArgument describe(std::size_t index) {
    const RecordedArgument& argument = launch_.args[index];
    switch (argument.kind) {
      case ArgumentKind::value:
        return typed_value(argument, kernel_.declared(argument.type));
      case ArgumentKind::local:
        return LocalMemory{argument.size_bytes};
      case ArgumentKind::null:
        return NullPointer();
      case ArgumentKind::sampler:
        return argument.sampler;
      case ArgumentKind::memory:
        break;
    }
    std::optional<BufferWindow> window;
    if (argument.size_bytes != launch_.memories[argument.memory].size_bytes)
      window = {argument.offset, argument.size_bytes};
    if (const std::size_t owner = owner_of(argument.memory); owner != index)
      return AliasArgument{owner, window};
    MemoryArgument memory = describe_memory(index);
    memory.window = window;
    return memory;
  }

  // Of the arguments that share a memory, the first that may write it gives it its type.
  std::size_t owner_of(std::size_t memory) const {
    std::optional<std::size_t> first;
    for (std::size_t i = 0; i < launch_.args.size(); ++i) {
      if (launch_.args[i].kind != ArgumentKind::memory || launch_.args[i].memory != memory) continue;
      if (launch_.args[i].writable) return i;
      first = first.value_or(i);
    }
    return *first;
  }

  std::string read_snapshot(const std::string& name, const RecordedMemory& memory) const {
    std::error_code missing;
    if (std::filesystem::file_size(folder_ / name, missing) != memory.size_bytes)
      throw std::runtime_error("the program ended during this launch");
    return read_file(folder_ / name, kMaxTestBytes);
  }

  MemoryArgument describe_memory(std::size_t index) {
    const RecordedArgument& argument = launch_.args[index];
    const RecordedMemory& recorded = launch_.memories[argument.memory];
    Array before{.bytes = read_snapshot(before_file(argument.memory), recorded)};
    Array after{.bytes = read_snapshot(after_file(argument.memory), recorded)};
    const DeclaredType declared = kernel_.declared(argument.type);
    before.type = after.type = recorded.is_image()
                                   ? image_element_type(recorded.image)
                                   : infer_element_type(declared, kernel_, before.bytes, after.bytes);
    before.shape = after.shape = shape_of(recorded, after.type);

    MemoryArgument memory{.in = staging_.add_array(before)};
    if (recorded.is_image()) memory.image = recorded.image;
    if (declared.elements == std::set{ElementType::float32} && after.type != ElementType::float32)
      memory.dtype = after.type;  // or else the runner would take the difference for a mistake
    if (!argument.writable && before == after) return memory;
    if (declared.lanes == 3 && after.count() % 4 == 0)
      memory.ignore = staging_.add_array(fourth_lanes(after.count()));
    const bool is_mixed = declared.elements.size() > 1;
    const Rounding rounding = draft_.outputs[index] =
        is_mixed ? Rounding::mixed : rounding_of(launch_, kernel_);
    memory.out = staging_.add_array(after);
    memory.dtype = after.type;
    memory.tolerance = choose_tolerance(before, after, rounding);
    return memory;
  }

  std::filesystem::path folder_;
  const RecordedLaunch& launch_;
  KernelTraits kernel_;
  Staging& staging_;
  Draft draft_;
};

}  // namespace

Draft draft_test(const SpooledLaunch& spooled, const std::string& name, Staging& staging) {
  Draft draft = Drafter(spooled, staging).draft(name);
  try {
    parse_suite(suite_text({"draft", {draft.test}}));
  } catch (const InvalidSuite& mistake) {
    throw std::runtime_error(std::string("a suite cannot hold it: ") + mistake.what());
  }
  return draft;
}

}  // namespace gpucensus
