// `workloads`: what each figure means.
#include "probe/cli/command.hpp"
#include "probe/cli/terminal.hpp"
#include "schema/workloads.hpp"

namespace gpucensus {
namespace {

constexpr std::string_view kLegend = R"(
Every figure is a median, from a kernel whose output was compared with a plain C++ reference; ± is the spread
of its samples. Lower is better for us, and higher for the rest. Images are 8-bit grey with replicated borders,
and Mpx/s counts input pixels. For these, "1080p" is the time for one 1920x1080 frame: the kernel alone, with
upload and download, and by the reference on one CPU core. A workload without a unit is a check: it passes or
fails, and has no figure.
)";

int list_workloads() {
  std::vector<Row> rows;
  std::optional<Group> group;
  for (const WorkloadInfo& workload : kWorkloads) {
    if (workload.group != group) rows.push_back({{std::string(name_of(workload.group)), Style::bold}});
    group = workload.group;
    rows.push_back({{"  " + std::string(workload.name)},
                    {std::string(name_of(workload.unit)), Style::dim},
                    {std::string(workload.summary)}});
  }
  print(format_table(rows, Palette(stdout), "").append(kLegend));
  return 0;
}

}  // namespace

Command workloads_command() {
  return {"workloads", "Explain what each workload measures", {}, list_workloads};
}

}  // namespace gpucensus
