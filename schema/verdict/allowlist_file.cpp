// Writes an allow-list's rows as JSON or CSV.
#include "schema/verdict/allowlist_file.hpp"

#include <fmt/format.h>

#include "schema/csv.hpp"
#include "schema/json.hpp"
#include "schema/time.hpp"

namespace gpucensus {
namespace {

constexpr std::size_t kPartBytes = 32768;

constexpr std::array kColumns{"maker",          "model",    "device", "api",        "driver",
                              "device_version", "os_build", "module", "power_mode", "reason"};

// Each is spelt as the system or the driver spells it, which is what an app can read about itself.
std::array<std::string, kColumns.size()> cells_of(const AllowlistRow& row) {
  const Description& d = row.driver->description;
  // One carrier board takes several Jetson modules, and one module fits many boards.
  const bool by_model = !d.model.empty() && d.module.empty();
  return {by_model ? d.host_maker : "",
          by_model ? d.host_model : "",
          d.name,
          std::string(name_of(d.api)),
          d.driver,
          d.device_version,
          d.os_build,
          d.module,
          d.power_mode,
          row.placement == Placement::fail ? explain(row) : ""};
}

std::string csv_row(const AllowlistRow& row) {
  std::string line(name_of(row.placement));
  for (const std::string& cell : cells_of(row)) line += ',' + csv_cell(cell);
  return line + "\r\n";
}

std::string json_row(const AllowlistRow& row) {
  const auto cells = cells_of(row);
  Json object;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!cells[i].empty()) object[kColumns[i]] = cells[i];
  }
  return dump_json(object);
}

std::string json_opening(const Allowlist& list) {
  Json rules = Json::array();
  for (const Rule& rule : list.options.rules) rules.push_back(rule.text);
  Json omitted = Json::object();
  for (const auto& [omission, count] : list.omitted) omitted[name_of(omission)] = count;
  const Json date = list.created ? Json(rfc3339(static_cast<std::int64_t>(*list.created))) : Json();
  return fmt::format(R"({{"require":{},"date":{},"omitted":{},"pass":[)", dump_json(rules), dump_json(date),
                     dump_json(omitted));
}

}  // namespace

bool AllowlistFile::write_part(std::string& part) {
  const bool csv = format_ == AllowlistFormat::csv;
  const std::size_t passes = list_->pass.size();
  const std::size_t end = part.size() + kPartBytes;
  if (next_ == 0)
    part += csv ? fmt::format("verdict,{}\r\n", fmt::join(kColumns, ",")) : json_opening(*list_);
  do {
    if (!csv && next_ == passes) part += R"(],"fail":[)";
    if (next_ == passes + list_->fail.size()) {
      if (!csv) part += "]}\n";
      return false;
    }
    const AllowlistRow& row = next_ < passes ? list_->pass[next_] : list_->fail[next_ - passes];
    if (!csv && next_ != 0 && next_ != passes) part += ',';
    part += csv ? csv_row(row) : json_row(row);
    ++next_;
  } while (part.size() < end);
  return true;
}

}  // namespace gpucensus
