// Lists adb's devices, tells why one is unusable, and pushes the probe.
#include "probe/remote/adb.hpp"

#include <fmt/core.h>

#include <map>
#include <set>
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
  if (listing.code != 0) throw std::runtime_error("`adb devices` failed: " + error_text(listing));
  std::map<std::string, std::string> devices;
  for (const std::string_view line : split(listing.output, "\n")) {
    if (const auto fields = split(line, "\t"); fields.size() == 2) devices.emplace(fields[0], fields[1]);
  }
  return devices;
}

// adb lists a wireless connection under its address or its mDNS name, and USB under the phone's serial
// number.
bool is_wireless(std::string_view name) { return contains(name, ":") || contains(name, "._tcp"); }

// The serial number and the boot id. The second tells apart cheap devices that share a serial number. Empty
// if the phone does not answer.
std::string phone_identity(const std::string& name) {
  const auto ask = [&](const char* command) {
    return std::string(trim(run_program({{"adb", "-s", name, "shell", command}}).output));
  };
  const std::string serial = is_wireless(name) ? ask("getprop ro.serialno") : name;
  return serial.empty() ? "" : serial + ' ' + ask("cat /proc/sys/kernel/random/boot_id");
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

  void upload(const std::string& file, const std::string& path) override {
    require({{"adb", "-s", serial_, "push", file, path}}, "copy the suite");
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
  if (serials.size() < 2 || std::ranges::none_of(serials, is_wireless)) return serials;
  std::set<std::string> phones;
  for (const bool wireless : {false, true}) {
    std::erase_if(serials, [&](const std::string& serial) {
      if (is_wireless(serial) != wireless) return false;
      const std::string identity = phone_identity(serial);
      return !identity.empty() && !phones.insert(identity).second;
    });
  }
  return serials;
}

std::unique_ptr<Link> adb_link(const std::string& serial) { return std::make_unique<AdbLink>(serial); }

}  // namespace gpucensus
