// Sorts arguments into their kinds, and finds those that share memory.
#include "probe/layer/arguments.hpp"

#include <algorithm>
#include <cstring>

namespace gpucensus::layer {
namespace {

using Kind = RecordedArgument::Kind;

template <class Handle>
Handle handle_in(const SetArgument& argument) {
  Handle handle = nullptr;
  if (argument.value.size() == sizeof(void*))
    std::memcpy(static_cast<void*>(&handle), argument.value.data(), sizeof(void*));
  return handle;
}

Sampler describe_sampler(cl_sampler sampler) {
  const auto ask = [&](cl_uint name) { return query<cl_uint>(next.clGetSamplerInfo, sampler, name); };
  return {ask(CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE,
          static_cast<Addressing>(ask(CL_SAMPLER_ADDRESSING_MODE) - CL_ADDRESS_NONE),
          ask(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR};
}

RecordedMemory describe_image(cl_mem image, cl_mem_object_type type) {
  const auto format = query<cl_image_format>(next.clGetImageInfo, image, CL_IMAGE_FORMAT);
  const ImageTerm* shape = find_image_term(kImageTypes, type);
  if (shape == nullptr || find_image_term(kChannelOrders, format.image_channel_order) == nullptr ||
      find_image_term(kChannelTypes, format.image_channel_data_type) == nullptr) {
    throw Unrecordable("it takes a pipe, or an image of a type or format that a suite cannot hold");
  }
  std::vector<cl_image_info> sides{CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH};
  sides.resize(shape->count);
  if (shape->name.ends_with("array")) sides.back() = CL_IMAGE_ARRAY_SIZE;

  RecordedMemory memory{0, {type, format.image_channel_order, format.image_channel_data_type}};
  memory.size_bytes = memory.image.texel_bytes();
  for (const cl_image_info side : sides)
    memory.size_bytes *= memory.image.size.emplace_back(query<std::size_t>(next.clGetImageInfo, image, side));
  return memory;
}

// Where an argument lies in the buffer that it is, or is a part of.
struct Placement {
  std::size_t argument = 0;
  cl_mem whole = nullptr;
  std::size_t start = 0;
  RecordedMemory memory;
};

Placement find_placement(std::size_t argument, cl_mem object) {
  const auto type = query<cl_mem_object_type>(next.clGetMemObjectInfo, object, CL_MEM_TYPE);
  if (type != CL_MEM_OBJECT_BUFFER) return {argument, object, 0, describe_image(object, type)};
  const auto parent = query<cl_mem>(next.clGetMemObjectInfo, object, CL_MEM_ASSOCIATED_MEMOBJECT);
  return {argument,
          parent == nullptr ? object : parent,
          query<std::size_t>(next.clGetMemObjectInfo, object, CL_MEM_OFFSET),
          {query<std::size_t>(next.clGetMemObjectInfo, object, CL_MEM_SIZE)}};
}

// Overlapping arguments get one memory. The result does not depend on the handles' values, so that like
// launches have like records.
void assign_memories(std::vector<Placement> placements, RecordedLaunch& launch) {
  std::ranges::stable_sort(placements, {}, &Placement::start);
  std::map<cl_mem, Placement> latest;  // the first placement in each buffer's latest memory
  for (const Placement& placement : placements) {
    RecordedArgument& argument = launch.args[placement.argument];
    argument.size_bytes = placement.memory.size_bytes;
    if (const auto found = latest.find(placement.whole); found != latest.end()) {
      const std::size_t index = launch.args[found->second.argument].memory;
      const std::size_t offset = placement.start - found->second.start;
      if (std::size_t& size = launch.memories[index].size_bytes; offset < size) {
        argument.memory = index;
        argument.offset = offset;
        size = std::max(size, offset + argument.size_bytes);
        continue;
      }
    }
    argument.memory = launch.memories.size();
    launch.memories.push_back(placement.memory);
    latest[placement.whole] = placement;
  }
}

RecordedArgument describe_argument(cl_kernel kernel, cl_uint index, const SetArgument& given) {
  const auto info = next.clGetKernelArgInfo;
  RecordedArgument argument{.type = query_text(info, kernel, index, CL_KERNEL_ARG_TYPE_NAME)};
  if (argument.type.empty()) throw Unrecordable("the driver does not describe its parameters");
  if (argument.type == "queue_t") throw Unrecordable("it launches kernels from the device");

  const auto space = query<cl_uint>(info, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  const auto access = query<cl_uint>(info, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
  const auto qualifiers = query<cl_bitfield>(info, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
  if (argument.type == "sampler_t") {
    argument.kind = Kind::sampler;
    argument.sampler = describe_sampler(handle_in<cl_sampler>(given));
  } else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
    argument.kind = Kind::local;
    argument.size_bytes = given.size_bytes;
  } else if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE && access == CL_KERNEL_ARG_ACCESS_NONE) {
    argument.value = given.value;
  } else {
    argument.kind = handle_in<cl_mem>(given) == nullptr ? Kind::null : Kind::memory;
    argument.writable = space != CL_KERNEL_ARG_ADDRESS_CONSTANT && access != CL_KERNEL_ARG_ACCESS_READ_ONLY &&
                        (qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0;
  }
  return argument;
}

}  // namespace

std::vector<cl_mem> describe_arguments(cl_kernel kernel, const KernelArguments& arguments,
                                       RecordedLaunch& launch) {
  std::vector<cl_mem> objects(query<cl_uint>(next.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
  std::vector<Placement> placements;
  for (cl_uint index = 0; index < objects.size(); ++index) {
    if (!arguments.set.contains(index))
      throw Unrecordable("an argument was set through an extension, such as unified shared memory");
    const SetArgument& given = arguments.set.at(index);
    if (given.is_svm || arguments.uses_svm) throw Unrecordable("it uses shared virtual memory (SVM)");
    if (launch.args.emplace_back(describe_argument(kernel, index, given)).kind != Kind::memory) continue;
    objects[index] = handle_in<cl_mem>(given);
    placements.push_back(find_placement(index, objects[index]));
  }
  assign_memories(std::move(placements), launch);
  return objects;
}

}  // namespace gpucensus::layer
