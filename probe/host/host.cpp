// Names the host from Android's properties, the device tree or DMI, whichever it has first.
#include "probe/host/host.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <map>

#include "probe/host/conditions.hpp"
#include "probe/host/jetson.hpp"
#include "probe/host/run_program.hpp"
#include "schema/report_json.hpp"
#include "schema/text.hpp"
#include "schema/time.hpp"

namespace gpucensus {
namespace {

// Reads lines of a key, a separator and a value, which may be in quotes or brackets. A key's first value
// counts.
class KeyValues {
 public:
  void add(std::string_view text, char separator) {
    for (const std::string_view line : split(text, "\n")) {
      const std::size_t at = line.find(separator);
      if (at == line.npos) continue;
      values_.emplace(trim(line.substr(0, at), " \t[]"), trim(line.substr(at + 1), " \t[]\"'"));
    }
  }

  std::string first_of(std::initializer_list<const char*> keys) const {
    for (const char* key : keys) {
      const auto found = values_.find(key);
      if (found != values_.end() && !found->second.empty() && found->second != "unknown")
        return found->second;
    }
    return {};
  }

 private:
  std::map<std::string, std::string> values_;
};

std::string android_launcher() {
  constexpr uid_t kFirstAppUser = 10000;
  if (!environment("TERMUX_VERSION").empty() || contains(environment("PREFIX"), "com.termux"))
    return "termux";
  return getuid() >= kFirstAppUser ? "app" : "adb";
}

// Reproducible builds carry a placeholder from 1970 or 2009, which says nothing about their age.
std::string android_build_date(const KeyValues& properties) {
  constexpr std::uint64_t kStartOf2010 = 1'262'304'000;
  for (const char* key : {"ro.vendor.build.date.utc", "ro.bootimage.build.date.utc", "ro.build.date.utc"}) {
    const std::uint64_t seconds = parse_integer(properties.first_of({key})).value_or(0);
    if (seconds >= kStartOf2010 && seconds <= UINT32_MAX) return rfc3339(seconds).substr(0, 10);
  }
  return {};
}

void read_android(const Root& root, Host& host) {
  KeyValues properties;
  properties.add(run_program({{root.locate("/system/bin/getprop")}}).output, ':');
  for (const char* file : {"/vendor/build.prop", "/system/build.prop"}) properties.add(root.read(file), '=');

  const std::string form = properties.first_of({"ro.build.characteristics"});
  const auto is_fixed = [](std::string_view word) { return word == "tv" || word == "automotive"; };
  host.kind = std::ranges::any_of(split(form, ","), is_fixed) ? HostKind::board : HostKind::phone;
  host.maker = properties.first_of({"ro.product.manufacturer", "ro.product.vendor.manufacturer"});
  host.model = properties.first_of({"ro.product.model", "ro.product.vendor.model"});
  // The device's name in Settings is its owner's, and is never read.
  host.marketing_name = properties.first_of({"ro.product.marketname", "ro.product.vendor.marketname",
                                             "ro.config.marketing_name", "ro.vendor.oplus.market.name"});
  host.soc = properties.first_of({"ro.soc.model", "ro.board.platform"});
  host.os = "Android";
  host.os_version = properties.first_of({"ro.build.version.release"});
  host.os_build = properties.first_of({"ro.vendor.build.id", "ro.build.id"});
  // A home-made build has its builder's user name here.
  const std::string increment =
      properties.first_of({"ro.vendor.build.version.incremental", "ro.build.version.incremental"});
  if (!increment.empty() && !increment.starts_with("eng.")) {
    host.os_build += (host.os_build.empty() ? "" : "/") + increment;
  }
  host.os_build_date = android_build_date(properties);
  host.launched_by = android_launcher();
}

// `compatible` lists the board first and its chip last, each as "vendor,name".
bool read_device_tree(const Root& root, Host& host) {
  const std::string tree =
      root.has("/proc/device-tree") ? "/proc/device-tree" : "/sys/firmware/devicetree/base";
  const std::string compatible = root.read(tree + "/compatible");
  const std::vector<std::string_view> names = split(compatible, std::string_view("\0", 1));
  host.model = root.read(tree + "/model");
  if (host.model.empty() || names.empty()) return false;

  const std::string form = root.read(tree + "/chassis-type");
  host.kind = form == "handset" || form == "tablet" ? HostKind::phone : HostKind::board;
  const std::string_view vendor = names[0].substr(0, names[0].find(','));
  host.maker = vendor == "raspberrypi" ? "Raspberry Pi" : vendor == "nvidia" ? "NVIDIA" : vendor;
  if (names.size() > 1) host.soc = names.back().substr(names.back().find(',') + 1);
  if (vendor == "nvidia" || contains(compatible, "nvidia,tegra")) {
    host.module = jetson_module(compatible);
    host.power_mode = jetson_power_mode(root);
  }
  return true;
}

void read_dmi(const Root& root, Host& host) {
  const auto field = [&](const std::string& name) {
    const std::string text = root.read("/sys/class/dmi/id/" + name);
    const auto is_in_text = [&](const char* words) { return contains_ignoring_case(text, words); };
    const auto placeholders = {
        "O.E.M.",        "default string", "system product name", "system manufacturer",
        "not specified", "not applicable"};
    return std::ranges::any_of(placeholders, is_in_text) ? "" : text;
  };
  // A PC put together from parts is known by its main board.
  const bool is_branded = !field("product_name").empty();
  host.maker = field(is_branded ? "sys_vendor" : "board_vendor");
  host.model = field(is_branded ? "product_name" : "board_name");
  if (host.maker == "LENOVO" && contains(field("product_version"), " "))
    host.model = field("product_version");
  if (root.has("/sys/class/dmi/id") || host.arch == "x86_64") host.kind = HostKind::computer;

  KeyValues processor;
  processor.add(root.read("/proc/cpuinfo"), ':');
  host.soc = processor.first_of({"Hardware", "model name"});
}

void read_linux(const Root& root, Host& host) {
  KeyValues release;
  for (const char* file : {"/etc/os-release", "/usr/lib/os-release"}) release.add(root.read(file), '=');
  if (const std::string name = release.first_of({"NAME"}); !name.empty()) host.os = name;
  host.os_version = release.first_of({"VERSION_ID"});
  host.launched_by = environment("SSH_CONNECTION").empty() ? "shell" : "ssh";
  if (!read_device_tree(root, host)) read_dmi(root, host);
  host.l4t = jetson_release(root);  // a container hides the device tree, but may have this
}

}  // namespace

std::string build_architecture() {
#if defined(__x86_64__)
  return "x86_64";
#elif defined(__i386__)
  return "i686";
#elif defined(__aarch64__)
  return "aarch64";
#elif defined(__arm__)
  return "armv7l";
#else
  utsname kernel{};
  uname(&kernel);
  return kernel.machine;
#endif
}

Host detect_host(const Root& root) {
  // Only drivers of this program's architecture can be loaded, so that is the one that the report is about.
  Host host{.os = "Linux", .arch = build_architecture()};
  root.is_android() ? read_android(root, host) : read_linux(root, host);
  for (std::string* name : {&host.maker, &host.model, &host.soc, &host.os, &host.os_version, &host.os_build,
                            &host.power_mode, &host.l4t}) {
    name->resize(std::min(name->size(), kMaxNameLength));
  }
  host.temperature_c = Thermometer(root).read();
  host.on_battery = is_on_battery(root);
  return host;
}

}  // namespace gpucensus
