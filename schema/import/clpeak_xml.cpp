// Reads clpeak's XML: <run> elements from release 2.0 on, and <platform> with <device> before it.
#include "schema/import/clpeak.hpp"

#ifdef GPUCENSUS_XML

#include <fmt/core.h>

#include <pugixml.hpp>

#include "schema/text.hpp"

namespace gpucensus::importing {
namespace {

void take_run(ClpeakRun& run, const pugi::xml_node& node) {
  run = {node.attribute("backend").value(), node.attribute("platform").value(),
         node.attribute("device").value(), node.attribute("driver").value()};
  for (const pugi::xml_node& fact : node.children("prop")) {
    run.facts.emplace(fact.attribute("name").value(), fact.attribute("value").value());
  }
  for (const pugi::xml_node& category : node.children("category")) {
    for (const pugi::xml_node& test : category.children("test")) {
      const std::string_view name = test.attribute("name").value();
      for (const pugi::xml_node& metric : test.children("metric")) {
        run.take_figure(name, metric.attribute("name").value(), metric.child_value());
      }
    }
  }
}

void take_device(ClpeakRun& run, const pugi::xml_node& node) {
  run.platform = node.parent().attribute("name").value();
  run.device = node.attribute("name").value();
  run.driver = node.attribute("driver_version").value();
  run.facts = {{"Compute units", node.attribute("compute_units").value()},
               {"Clock frequency", node.attribute("clock_frequency").value()}};
  for (const pugi::xml_node& test : node.children()) {
    const std::string_view name = test.name();
    run.take_figure(name, {}, test.child_value());
    for (const pugi::xml_node& metric : test.children())
      run.take_figure(name, metric.name(), metric.child_value());
  }
}

}  // namespace

Report read_clpeak_xml(std::string_view xml) {
  constexpr std::string_view kEnd = "</clpeak>";
  const std::size_t end = xml.find(kEnd);
  if (end == xml.npos) cut_off("clpeak", "its XML ends early");
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(xml.data(), end + kEnd.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) throw InvalidImport(fmt::format("the file is not valid XML: {}", parsed.description()));

  const pugi::xml_node root = document.child("clpeak");
  ClpeakOutput output{.version = root.attribute("clpeak_version").value(),
                      .os = root.attribute("os").value()};
  for (const pugi::xml_node& run : root.children("run")) take_run(output.add_run(), run);
  for (const pugi::xml_node& platform : root.children("platform")) {
    for (const pugi::xml_node& device : platform.children("device")) take_device(output.add_run(), device);
  }
  return output.finish();
}

}  // namespace gpucensus::importing

#else

gpucensus::Report gpucensus::importing::read_clpeak_xml(std::string_view) {
  throw InvalidImport("this build reads no XML: import the file on a desktop, or post it to a registry");
}

#endif
