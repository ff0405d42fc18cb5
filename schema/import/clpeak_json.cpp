// Reads clpeak's JSON: a list of devices, and a flat list of figures that each name their device again.
#include <algorithm>

#include "schema/import/clpeak.hpp"

namespace gpucensus::importing {
namespace {

std::string text_at(const OrderedJson& object, std::string_view key) {
  return scalar_text(member(object, key));
}

bool is_of(const OrderedJson& entry, const ClpeakRun& run) {
  return text_at(entry, "backend") == run.backend && text_at(entry, "platform") == run.platform &&
         text_at(entry, "device") == run.device;
}

ClpeakRun& add_run(ClpeakOutput& output, const OrderedJson& node) {
  return output.add_run() = {text_at(node, "backend"), text_at(node, "platform"), text_at(node, "device"),
                             text_at(node, "driver")};
}

}  // namespace

std::optional<Report> read_clpeak_json(const OrderedJson& root) {
  if (!member(root, "clpeak_version").is_string()) return {};
  ClpeakOutput output{.version = text_at(root, "clpeak_version"), .os = text_at(root, "os")};
  for (const OrderedJson& device : items(member(root, "devices"))) {
    ClpeakRun& run = add_run(output, device);
    for (const OrderedJson& fact : items(member(device, "props")))
      run.facts.emplace(text_at(fact, "k"), text_at(fact, "v"));
  }
  for (const OrderedJson& entry : items(member(root, "entries"))) {
    const auto listed =
        std::ranges::find_if(output.runs, [&](const ClpeakRun& run) { return is_of(entry, run); });
    ClpeakRun& run = listed == output.runs.end() ? add_run(output, entry) : *listed;
    run.take_figure(text_at(entry, "test"), text_at(entry, "metric"), text_at(entry, "value"));
  }
  return output.finish();
}

}  // namespace gpucensus::importing
