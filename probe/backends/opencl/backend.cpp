// Lists the devices of an OpenCL library.
#include "probe/backends/opencl/backend.hpp"

#include <algorithm>

#include "probe/backends/opencl/properties.hpp"
#include "probe/backends/opencl/session.hpp"
#include "schema/report_json.hpp"
#include "schema/summary.hpp"

namespace gpucensus::opencl {
namespace {

constexpr cl_int kNoPlatforms = -1001;

class OpenClBackend : public Backend {
 public:
  OpenClBackend(const SymbolLookup& lookup, const Device& blank) : cl_(lookup) {
    std::vector<cl_platform_id> platforms(kMaxDevices);
    cl_uint count = 0;
    const cl_int code = cl_.clGetPlatformIDs(kMaxDevices, platforms.data(), &count);
    if (code != CL_SUCCESS && code != kNoPlatforms) {
      throw DriverUnavailable(RuntimeStatus::unusable, "clGetPlatformIDs gave " + error_name(code));
    }
    platforms.resize(code == CL_SUCCESS ? std::min<std::size_t>(count, kMaxDevices) : 0);
    for (cl_platform_id platform : platforms) add_devices(platform, blank);
    if (devices_.empty()) {
      throw DriverUnavailable(RuntimeStatus::absent,
                              platforms.empty() ? "it offers no platform" : "its platform has no device");
    }
  }

  const std::vector<Device>& devices() const override { return devices_; }

  std::unique_ptr<Session> open(std::size_t device) override {
    return open_session(cl_, handles_[device], devices_[device]);
  }

 private:
  void add_devices(cl_platform_id platform, const Device& blank) {
    std::vector<cl_device_id> ids(kMaxDevices);
    cl_uint count = 0;  // an empty platform may leave it unwritten
    if (cl_.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, kMaxDevices, ids.data(), &count) != CL_SUCCESS)
      return;
    ids.resize(std::min<std::size_t>(count, kMaxDevices));
    for (cl_device_id id : ids) {
      if (id == nullptr || std::ranges::count(handles_, id, &DeviceHandle::id) != 0) continue;
      Device& device = devices_.emplace_back(blank);
      device.properties = query_properties(cl_, platform, id);
      summarise(device);
      handles_.push_back({platform, id});
    }
  }

  Functions cl_;
  std::vector<Device> devices_;
  std::vector<DeviceHandle> handles_;
};

}  // namespace

std::unique_ptr<Backend> load(const SymbolLookup& lookup, const Device& blank) {
  return std::make_unique<OpenClBackend>(lookup, blank);
}

}  // namespace gpucensus::opencl
