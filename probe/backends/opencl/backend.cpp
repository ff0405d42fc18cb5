// Lists the devices of an OpenCL library.
#include "probe/backends/opencl/backend.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "probe/backends/driver_text.hpp"
#include "probe/backends/opencl/entry.hpp"
#include "probe/backends/opencl/properties.hpp"
#include "probe/backends/opencl/session.hpp"
#include "probe/host/resources.hpp"
#include "schema/report_json.hpp"
#include "schema/summary.hpp"

namespace gpucensus::opencl {
namespace {

// Linux can keep PoCL's threads on one core for seconds, which halves a figure. PoCL pins its nth thread to
// the nth core, so this is asked for only where the process may use every core.
void pin_pocl_threads() {
  if (static_cast<long>(usable_cores()) == sysconf(_SC_NPROCESSORS_ONLN)) setenv("POCL_AFFINITY", "1", 0);
}

class OpenClBackend : public Backend {
 public:
  OpenClBackend(const SymbolLookup& lookup, const Device& blank) : cl_(lookup) {
    std::vector<cl_platform_id> platforms(kMaxDevices);
    cl_uint count = 0;
    const cl_int code = cl_.clGetPlatformIDs(kMaxDevices, platforms.data(), &count);
    require_platform(code, count);
    platforms.resize(std::min<std::size_t>(count, kMaxDevices));
    cl_int error = CL_SUCCESS;
    for (cl_platform_id platform : platforms) {
      const cl_int outcome = add_devices(platform, blank);
      if (outcome != CL_SUCCESS && outcome != CL_DEVICE_NOT_FOUND) error = outcome;
    }
    if (!devices_.empty()) return;
    if (error != CL_SUCCESS) {
      throw DriverUnavailable({LoadCause::call_failed, "clGetDeviceIDs gave " + error_name(error)});
    }
    throw DriverUnavailable(
        {LoadCause::no_device, "its platform has no device", platform_name(platforms[0])});
  }

  const std::vector<Device>& devices() const override { return devices_; }

  std::unique_ptr<Session> open(std::size_t device) override {
    return open_session(cl_, handles_[device], devices_[device]);
  }

 private:
  std::string platform_name(cl_platform_id platform) const {
    std::string name(kMaxNameLength, '\0');
    cl_.clGetPlatformInfo(platform, CL_PLATFORM_NAME, name.size(), name.data(), nullptr);
    return driver_text(name, kMaxNameLength);
  }

  cl_int add_devices(cl_platform_id platform, const Device& blank) {
    std::vector<cl_device_id> ids(kMaxDevices);
    cl_uint count = 0;  // an empty platform may leave it unwritten
    const cl_int code = cl_.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, kMaxDevices, ids.data(), &count);
    if (code != CL_SUCCESS) return code;
    ids.resize(std::min<std::size_t>(count, kMaxDevices));
    for (cl_device_id id : ids) {
      if (id == nullptr || std::ranges::count(handles_, id, &DeviceHandle::id) != 0) continue;
      Device& device = devices_.emplace_back(blank);
      device.properties = query_properties(cl_, platform, id);
      summarise(device);
      handles_.push_back({platform, id});
    }
    return CL_SUCCESS;
  }

  Functions cl_;
  std::vector<Device> devices_;
  std::vector<DeviceHandle> handles_;
};

}  // namespace

std::unique_ptr<Backend> load(const Driver& driver, const LibraryPlace& place) {
  pin_pocl_threads();
  const Entry entry = enter(driver, place);
  Device blank{.library = file_name(place.name), .app_loadable = driver.app_loadable};
  if (driver.origin != Origin::chosen) blank.registered = entry.registered;
  return std::make_unique<OpenClBackend>(entry.lookup, blank);
}

}  // namespace gpucensus::opencl
