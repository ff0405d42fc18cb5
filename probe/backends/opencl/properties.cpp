// Runs the property table against a driver and decodes each answer by its type.
#include "probe/backends/opencl/properties.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <sstream>

#include "probe/backends/driver_text.hpp"
#include "schema/opencl_type.hpp"
#include "schema/report_json.hpp"
#include "schema/summary.hpp"

namespace gpucensus::opencl {
namespace {

enum class Scope { loader, platform, device };

struct Query {
  Scope scope;
  const char* name;
  cl_uint code;
  OpenClType type;
  const char* needs;
};

constexpr Query kQueries[] = {
#define LOADER(name, code, type, needs) {Scope::loader, #name, code, OpenClType::type, needs},
#define PLATFORM(name, code, type, needs) {Scope::platform, #name, code, OpenClType::type, needs},
#define DEVICE(name, code, type, needs) {Scope::device, #name, code, OpenClType::type, needs},
#include "schema/opencl_properties.def"
#undef LOADER
#undef PLATFORM
#undef DEVICE
};

struct Constant {
  OpenClType type;
  const char* name;
  std::uint64_t value;
};

constexpr Constant kConstants[] = {
#define CONSTANT(type, name, value) {OpenClType::type, #name, value},
#include "schema/opencl_constants.def"
#undef CONSTANT
};

using Names = std::vector<std::string>;
using Ask = std::function<cl_int(cl_uint code, std::size_t size, void* value, std::size_t* size_needed)>;

std::string constant_name(OpenClType type, std::uint64_t value) {
  for (const Constant& constant : kConstants) {
    if (constant.type == type && constant.value == value) return constant.name;
  }
  return fmt::format("{:#x}", value);
}

template <class T>
std::vector<T> items_of(std::string_view bytes) {
  std::vector<T> items(std::min(bytes.size() / sizeof(T), kMaxItems));
  bytes.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(T));
  return items;
}

template <class T>
Property numbers_of(std::string_view bytes) {
  const std::vector<T> items = items_of<T>(bytes);
  return std::vector<std::uint64_t>(items.begin(), items.end());
}

template <class T>
Property names_from(std::string_view bytes, const std::function<std::string(const T&)>& describe) {
  Names names;
  for (const T& item : items_of<T>(bytes)) names.push_back(describe(item));
  return names;
}

// Drivers disagree about the width of some scalars, so the answer's own size decides.
Property decode_scalar(OpenClType type, std::string_view bytes) {
  if (bytes.size() != 4 && bytes.size() != 8) return {};
  const std::uint64_t value =
      bytes.size() == 4 ? items_of<std::uint32_t>(bytes)[0] : items_of<std::uint64_t>(bytes)[0];
  if (type == OpenClType::boolean) return value != 0;
  if (type == OpenClType::cache_type || type == OpenClType::local_type) return constant_name(type, value);
  if (!is_bit_field(type)) return value;
  Names names;
  for (std::uint64_t bit = 1; bit != 0; bit <<= 1) {
    if ((value & bit) != 0) names.push_back(constant_name(type, bit));
  }
  return names;
}

Property decode(OpenClType type, std::string_view bytes) {
  struct NamedVersion {
    cl_uint version;
    char name[64];
  };
  struct QueueFamily {
    cl_ulong properties;
    cl_ulong capabilities;
    cl_uint count;
    char name[64];
  };
  const auto enumerator = [type](auto value) {
    return constant_name(type, static_cast<std::uint64_t>(value));
  };
  switch (type) {
    case OpenClType::text:
      return driver_text(bytes, kMaxTextLength);
    case OpenClType::u32s:
      return numbers_of<cl_uint>(bytes);
    case OpenClType::u64s:
      return numbers_of<cl_ulong>(bytes);
    case OpenClType::sizes:
      return numbers_of<std::size_t>(bytes);
    case OpenClType::partitions:
      return names_from<std::intptr_t>(bytes, enumerator);
    case OpenClType::handle_types:
    case OpenClType::semaphore_types:
      return names_from<cl_uint>(bytes, enumerator);
    case OpenClType::named_versions:
      return names_from<NamedVersion>(bytes, [](const NamedVersion& item) {
        return fmt::format("{}:{}.{}.{}", driver_text({item.name, sizeof item.name}, kMaxNameLength),
                           item.version >> 22, (item.version >> 12) & 0x3FF, item.version & 0xFFF);
      });
    case OpenClType::intel_queue_families:
      return names_from<QueueFamily>(bytes, [](const QueueFamily& item) {
        return fmt::format("{}: {} queues, properties {:#x}, capabilities {:#x}",
                           driver_text({item.name, sizeof item.name}, kMaxNameLength), item.count,
                           item.properties, item.capabilities);
      });
    default:
      return decode_scalar(type, bytes);
  }
}

Property run_query(const Ask& ask, const Query& query) {
  constexpr std::size_t kLargestAnswer = std::size_t{1} << 20;
  std::size_t size = 0;
  if (ask(query.code, 0, nullptr, &size) != CL_SUCCESS || size > kLargestAnswer) return {};
  std::string bytes(size, '\0');
  if (size != 0 && ask(query.code, size, bytes.data(), nullptr) != CL_SUCCESS) return {};
  return decode(query.type, bytes);
}

// `version` reads "OpenCL 1.2 ...", so that text order is version order.
bool is_legal(const Query& query, std::string_view version, std::string_view extensions) {
  const std::string padded = fmt::format(" {} ", extensions);
  std::istringstream needs(query.needs);
  for (std::string need; needs >> need;) {
    if (need.starts_with("cl_") ? padded.find(' ' + need + ' ') != std::string::npos
                                : version.starts_with("OpenCL ") && version >= "OpenCL " + need) {
      return true;
    }
  }
  return *query.needs == '\0';
}

// The table lists the version and the extensions before every query that depends on them.
void query_scope(Scope scope, const std::string& prefix, const Ask& ask, Properties& properties) {
  for (const Query& query : kQueries) {
    if (query.scope == scope && is_legal(query, text_property(properties, prefix + "VERSION"),
                                         text_property(properties, prefix + "EXTENSIONS"))) {
      properties[query.name] = run_query(ask, query);
    }
  }
}

}  // namespace

Properties query_properties(const Functions& cl, cl_platform_id platform, cl_device_id device) {
  Properties properties;
  if (cl.clGetICDLoaderInfoOCLICD != nullptr) {
    query_scope(Scope::loader, "CL_ICDL_", cl.clGetICDLoaderInfoOCLICD, properties);
  }
  query_scope(Scope::platform, "CL_PLATFORM_", std::bind_front(cl.clGetPlatformInfo, platform), properties);
  query_scope(Scope::device, "CL_DEVICE_", std::bind_front(cl.clGetDeviceInfo, device), properties);
  return properties;
}

Properties query_image_formats(const Functions& cl, cl_context context, const Device& device) {
  struct Listing {
    const char* name;
    cl_mem_object_type kind;
    cl_mem_flags access;
  };
  constexpr Listing kListings[] = {
      {"CL_MEM_OBJECT_IMAGE2D_READ_FORMATS", CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY},
      {"CL_MEM_OBJECT_IMAGE2D_WRITE_FORMATS", CL_MEM_OBJECT_IMAGE2D, CL_MEM_WRITE_ONLY},
      {"CL_MEM_OBJECT_IMAGE3D_READ_FORMATS", CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY},
      {"CL_MEM_OBJECT_IMAGE3D_WRITE_FORMATS", CL_MEM_OBJECT_IMAGE3D, CL_MEM_WRITE_ONLY}};
  Properties properties;
  if (number_property(device.properties, "CL_DEVICE_IMAGE_SUPPORT") != 1) return properties;
  for (const Listing& listing : kListings) {
    Property& property = properties[listing.name];
    std::vector<cl_image_format> formats(kMaxItems);
    cl_uint count = 0;
    if (cl.clGetSupportedImageFormats(context, listing.access, listing.kind, kMaxItems, formats.data(),
                                      &count) != CL_SUCCESS) {
      continue;
    }
    formats.resize(std::min<std::size_t>(count, kMaxItems));
    Names& names = property.emplace<Names>();
    for (const cl_image_format& format : formats) {
      names.push_back(constant_name(OpenClType::channel_order, format.image_channel_order) + ' ' +
                      constant_name(OpenClType::channel_type, format.image_channel_data_type));
    }
  }
  return properties;
}

}  // namespace gpucensus::opencl
