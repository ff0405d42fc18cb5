// Lists adb's devices, tells why one is unusable, and pushes the probe.
#include "probe/remote/adb.hpp"

#include <fmt/core.h>

#include <map>
#include <stdexcept>

#include "probe/host/shell.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

// Each serial number with its state.
std::map<std::string, std::string> adb_devices() {
  const Finished listing = run_program({{"adb", "devices"}});
  if (listing.code == Finished::kNotFound) {
    throw std::runtime_error("adb is not on the PATH. Install it: sudo apt install adb");
  }
  if (listing.code != 0) throw std::runtime_error("`adb devices` failed: " + complaint_of(listing));
  std::map<std::string, std::string> devices;
  for (const std::string_view line : split(listing.output, "\n")) {
    if (const auto fields = split(line, "\t"); fields.size() == 2) devices.emplace(fields[0], fields[1]);
  }
  return devices;
}

class AdbLink : public Link {
 public:
  explicit AdbLink(std::string serial) : serial_(std::move(serial)) {}

  std::string name() const override { return serial_; }

  std::string target() override {
    const std::string abi = require({shell("getprop ro.product.cpu.abi")}, "reach the device");
    if (trim(abi).empty())
      throw std::runtime_error("it names no Android ABI; for a Linux board use `gpucensus ssh`");
    return fmt::format("android-{}", trim(abi));
  }

  std::string install(const std::string& program, const std::string& folder_name) override {
    std::string folder =
        "/data/local/tmp/" + folder_name;  // the one place where a shell may run its own files
    const std::string copy = folder + "/gpucensus";
    try {
      require({shell("mkdir " + folder)}, "make a folder on the device");
      require({{"adb", "-s", serial_, "push", program, copy}}, "copy the probe");
      require({shell("chmod 700 " + copy)}, "make the probe executable");
    } catch (const std::runtime_error&) {
      run_program({shell("rm -rf " + folder)});
      throw;
    }
    return folder;
  }

  std::vector<std::string> shell(const std::string& script) const override {
    return {"adb", "-s", serial_, "shell", script};
  }

  std::string fault(const Finished&) const override {
    const auto devices = adb_devices();
    const auto found = devices.find(serial_);
    if (found == devices.end()) return "it is unplugged. Check the cable, and that `adb devices` lists it";
    const std::string& state = found->second;
    if (state == "device") return {};
    if (state == "unauthorized" || state == "authorizing") {
      return "it is unauthorised. Unlock it, and allow USB debugging from this computer";
    }
    if (state == "offline") return "it is offline. Plug it in again, or run `adb reconnect offline`";
    if (state.starts_with("no permissions")) {
      return "this user may not open its USB port. Install android-sdk-platform-tools-common and join the "
             "group plugdev";
    }
    return fmt::format("it is in the state '{}'. Start Android: adb -s {} reboot", state,
                       shell_word(serial_));
  }

 private:
  std::string serial_;
};

}  // namespace

std::vector<std::string> attached_serials() {
  std::vector<std::string> serials;
  for (const auto& [serial, state] : adb_devices()) serials.push_back(serial);
  return serials;
}

std::unique_ptr<Link> adb_link(const std::string& serial) { return std::make_unique<AdbLink>(serial); }

}  // namespace gpucensus
