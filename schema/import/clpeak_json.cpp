// Reads clpeak's JSON: a list of devices, and a flat list of figures that each name their device again.
#include <algorithm>

#include "schema/import/clpeak.hpp"

namespace gpucensus::importing {
namespace {

bool is_of(const JsonNode& entry, const ClpeakRun& run) {
  return entry["backend"].text == run.backend && entry["platform"].text == run.platform &&
         entry["device"].text == run.device;
}

ClpeakRun& add_run(ClpeakOutput& output, const JsonNode& node) {
  return output.add_run() = {node["backend"].text, node["platform"].text, node["device"].text,
                             node["driver"].text};
}

}  // namespace

std::optional<Report> read_clpeak_json(const JsonNode& root) {
  if (root["clpeak_version"].kind != JsonNode::Kind::text) return {};
  ClpeakOutput output{.version = root["clpeak_version"].text, .os = root["os"].text};
  for (const JsonNode& device : root["devices"].children) {
    ClpeakRun& run = add_run(output, device);
    for (const JsonNode& fact : device["props"].children) run.facts.emplace(fact["k"].text, fact["v"].text);
  }
  for (const JsonNode& entry : root["entries"].children) {
    const auto listed =
        std::ranges::find_if(output.runs, [&](const ClpeakRun& run) { return is_of(entry, run); });
    ClpeakRun& run = listed == output.runs.end() ? add_run(output, entry) : *listed;
    run.take_figure(entry["test"].text, entry["metric"].text, entry["value"].text);
  }
  return output.finish();
}

}  // namespace gpucensus::importing
