// Builds the table of properties from the .def files.
#include "schema/properties.hpp"

#include <algorithm>

namespace gpucensus {

PropertyKind PropertyInfo::kind() const {
  if (type == OpenClType::text) return PropertyKind::text;
  if (type == OpenClType::boolean) return PropertyKind::boolean;
  if (type < OpenClType::u32s) return PropertyKind::number;
  if (type < OpenClType::named_versions) return PropertyKind::numbers;
  if (type < OpenClType::cache_type) return PropertyKind::texts;
  return type < OpenClType::partitions ? PropertyKind::constant : PropertyKind::constants;
}

std::vector<const char*> PropertyInfo::constants() const {
  static constexpr std::pair<OpenClType, const char*> kConstants[]{
#define CONSTANT(type, name, value) {OpenClType::type, #name},
#include "schema/opencl_constants.def"
#undef CONSTANT
  };
  std::vector<const char*> names;
  for (const auto& [owner, constant] : kConstants) {
    if (owner == type) names.push_back(constant);
  }
  return names;
}

std::span<const PropertyInfo> known_properties() {
  static const std::vector<PropertyInfo> table = [] {
    std::vector<PropertyInfo> rows{
#define DEVICE(name, code, type, needs) {#name, Api::opencl, OpenClType::type},
#define PLATFORM DEVICE
#define LOADER DEVICE
#include "schema/opencl_properties.def"
#undef LOADER
#undef PLATFORM
#undef DEVICE
#define ATTRIBUTE(name, number) {"CU_DEVICE_ATTRIBUTE_" #name, Api::cuda, OpenClType::u32},
#include "schema/cuda_attributes.def"
#undef ATTRIBUTE
        // The probe learns these from other calls than the device queries.
        {"CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", Api::opencl, OpenClType::size},
        {"CL_MEM_OBJECT_IMAGE2D_READ_FORMATS", Api::opencl, OpenClType::image_formats},
        {"CL_MEM_OBJECT_IMAGE2D_WRITE_FORMATS", Api::opencl, OpenClType::image_formats},
        {"CL_MEM_OBJECT_IMAGE3D_READ_FORMATS", Api::opencl, OpenClType::image_formats},
        {"CL_MEM_OBJECT_IMAGE3D_WRITE_FORMATS", Api::opencl, OpenClType::image_formats},
        {"CUDA_VERSION", Api::cuda, OpenClType::u32},
    };
    std::ranges::sort(rows, {}, &PropertyInfo::name);
    return rows;
  }();
  return table;
}

const PropertyInfo* find_property(std::string_view name) {
  const auto table = known_properties();
  const auto found = std::ranges::lower_bound(table, name, {}, &PropertyInfo::name);
  return found != table.end() && found->name == name ? &*found : nullptr;
}

}  // namespace gpucensus
