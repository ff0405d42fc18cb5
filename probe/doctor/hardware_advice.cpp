// Looks at the GPUs that the kernel knows, and names the package or the group that reaching them takes.
#include <fmt/core.h>
#include <grp.h>
#include <sys/stat.h>

#include "probe/backends/discovery.hpp"
#include "probe/doctor/advice.hpp"
#include "probe/host/shell.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

struct KernelDriver {
  const char* name;
  const char* package;
  const char* rusticl;  // Mesa offers a device only if RUSTICL_ENABLE names its driver
};

constexpr KernelDriver kKernelDrivers[] = {{"i915", "intel-opencl-icd"},
                                           {"xe", "intel-opencl-icd"},
                                           {"amdgpu", "mesa-opencl-icd", "radeonsi"},
                                           {"panfrost", "mesa-opencl-icd", "panfrost"},
                                           {"panthor", "mesa-opencl-icd", "panfrost"},
                                           {"v3d", "mesa-opencl-icd", "v3d"},
                                           {"msm", "mesa-opencl-icd", "freedreno"},
                                           {"nvidia", "nvidia-opencl-icd"}};

Advice advise_on_node(const std::string& node, const Root& root) {
  const std::string problem = "This user may not open " + node + '.';
  if (root.is_android()) return {problem + " A shell under adb may: run `gpucensus adb` on a computer."};
  struct stat status{};
  const bool group_may = stat(root.locate(node).c_str(), &status) == 0 && (status.st_mode & S_IWGRP) != 0;
  const group* owners = group_may && status.st_gid != 0 ? getgrgid(status.st_gid) : nullptr;
  if (owners == nullptr) return {problem, "sudo setfacl -m \"u:$USER:rw\" " + shell_word(node)};
  return {problem + " Join its group, then log in again.",
          fmt::format("sudo usermod -aG {} \"$USER\"", shell_word(owners->gr_name))};
}

std::vector<KernelDriver> kernel_drivers(const Root& root) {
  std::vector<KernelDriver> found;
  for (const std::string& node : root.list("/sys/class/drm", "renderD")) {
    const std::string facts = root.read(node + "/device/uevent") + '\n';
    for (const KernelDriver& driver : kKernelDrivers) {
      if (contains(facts, fmt::format("DRIVER={}\n", driver.name))) found.push_back(driver);
    }
  }
  return found;
}

std::vector<Advice> advise_on_opencl(RuntimeStatus status, const Root& root) {
  std::vector<Advice> all;
  for (const auto& [name, package, rusticl] : kernel_drivers(root)) {
    all.push_back({fmt::format("The kernel drives a GPU with {}, but no OpenCL driver offers it.", name),
                   fmt::format("sudo apt install {}", package)});
    if (rusticl != nullptr) all.back().command += fmt::format(" && export RUSTICL_ENABLE={}", rusticl);
  }
  if (root.has("/dev/mali0")) {
    all.push_back(
        {"The kernel drives a Mali GPU, which takes the board maker's libmali.", "apt search libmali"});
  }
  if (all.empty() && status == RuntimeStatus::absent) {
    all.push_back({"No OpenCL driver offers a device. PoCL runs kernels on the CPU.",
                   "sudo apt install pocl-opencl-icd"});
  }
  return all;
}

std::vector<Advice> advise_on_cuda(RuntimeStatus status, const Root& root) {
  const auto is_nvidia_gpu = [&](const std::string& device) {
    return root.read(device + "/vendor") == "0x10de" && root.read(device + "/class").starts_with("0x03");
  };
  if (status != RuntimeStatus::absent ||
      std::ranges::none_of(root.list("/sys/bus/pci/devices"), is_nvidia_gpu))
    return {};
  if (root.has("/.dockerenv")) {
    return {
        Advice{"This container was started without the host's NVIDIA GPU.", "docker run --gpus all IMAGE"}};
  }
  return {Advice{"There is an NVIDIA GPU, but not NVIDIA's driver.",
                 root.has("/usr/bin/ubuntu-drivers") ? "sudo ubuntu-drivers install"
                                                     : "sudo apt install nvidia-driver libcuda1"}};
}

// What to install where an API offers no GPU. An API without a row gets no such advice.
constexpr std::pair<Api, std::vector<Advice> (*)(RuntimeStatus, const Root&)> kPackageAdvisers[] = {
    {Api::opencl, advise_on_opencl}, {Api::cuda, advise_on_cuda}};

}  // namespace

std::string rusticl_driver(const Root& root) {
  for (const KernelDriver& driver : kernel_drivers(root)) {
    if (driver.rusticl != nullptr) return driver.rusticl;
  }
  return "llvmpipe";
}

std::vector<Advice> advise_on_hardware(const Inventory& inventory, const Root& root) {
  std::vector<Advice> all;
  for (const Runtime& runtime : inventory.runtimes) {
    const auto is_its_gpu = [&](const FoundDevice& found) {
      return found.device.api == runtime.api && found.device.type == DeviceType::gpu;
    };
    if (runtime.status == RuntimeStatus::not_probed || std::ranges::any_of(inventory.devices, is_its_gpu))
      continue;
    const std::vector<std::string> nodes = forbidden_nodes(runtime.api, root);
    for (const std::string& node : nodes) all.push_back(advise_on_node(node, root));
    if (!nodes.empty() || root.is_android()) continue;
    for (const auto& [api, advise] : kPackageAdvisers) {
      if (api == runtime.api) std::ranges::move(advise(runtime.status, root), std::back_inserter(all));
    }
  }
  return all;
}

}  // namespace gpucensus
