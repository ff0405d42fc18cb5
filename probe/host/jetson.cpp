// Looks up a Jetson's part number, and reads the files of nvpmodel and L4T.
#include "probe/host/jetson.hpp"

#include "schema/text.hpp"

namespace gpucensus {

std::string jetson_module(std::string_view compatible) {
  // The first match counts. Older releases name some boards and give no part number.
  constexpr std::pair<std::string_view, const char*> kModules[] = {{"p3834", "AGX Thor"},
                                                                   {"p3767-0000", "Orin NX 16GB"},
                                                                   {"p3767-0001", "Orin NX 8GB"},
                                                                   {"p3767-0003", "Orin Nano 8GB"},
                                                                   {"p3767-0004", "Orin Nano 4GB"},
                                                                   {"p3767-0005", "Orin Nano 8GB"},
                                                                   {"p3701-0004", "AGX Orin 32GB"},
                                                                   {"p3701-0005", "AGX Orin 64GB"},
                                                                   {"p3701-0008", "AGX Orin Industrial"},
                                                                   {"p3701", "AGX Orin"},
                                                                   {"p3668", "Xavier NX"},
                                                                   {"p2888-0008", "AGX Xavier Industrial"},
                                                                   {"p2888", "AGX Xavier"},
                                                                   {"nvidia,galen", "AGX Xavier"},
                                                                   {"p3636", "TX2 NX"},
                                                                   {"p3489", "TX2"},
                                                                   {"p3310", "TX2"},
                                                                   {"nvidia,quill", "TX2"},
                                                                   {"p3448-0003", "Nano 2GB"},
                                                                   {"p3448", "Nano"},
                                                                   {"nvidia,jetson-nano", "Nano"},
                                                                   {"p2180", "TX1"},
                                                                   {"nvidia,jetson-cv", "TX1"},
                                                                   {"nvidia,jetson-tk1", "TK1"}};
  for (const auto& [mark, name] : kModules) {
    if (contains(compatible, mark)) return std::string("Jetson ") + name;
  }
  return {};
}

// The status reads "pmode:0002 fmode:quiet", and a mode opens with "< POWER_MODEL ID=2 NAME=15W >".
std::string jetson_power_mode(const Root& root) {
  const std::string status = root.read("/var/lib/nvpmodel/status");
  const std::vector<std::uint64_t> numbers = integers_in(status);
  if (!status.starts_with("pmode:") || numbers.empty()) return {};
  const std::string id = std::to_string(numbers[0]);
  const std::string modes = root.read("/etc/nvpmodel.conf");
  for (const std::string_view line : split(modes, "\n")) {
    const std::vector<std::string_view> words = split(line, "<> \t=");
    if (words.size() >= 5 && words[0] == "POWER_MODEL" && words[2] == id) return std::string(words[4]);
  }
  return "mode " + id;
}

// The file opens with "# R35 (release), REVISION: 4.1, GCID: 33958178".
std::string jetson_release(const Root& root) {
  const std::string text = root.read("/etc/nv_tegra_release");
  if (!text.starts_with("# R") || !contains(text, "REVISION:")) return {};
  std::string release;
  for (const std::uint64_t number :
       integers_in(text.substr(0, text.find_first_of(",\n", text.find("REVISION:"))))) {
    release += (release.empty() ? "" : ".") + std::to_string(number);
  }
  return release;
}

}  // namespace gpucensus
