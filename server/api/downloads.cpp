// The two responses that grow with the registry, and so are streamed: allow-lists and the public export.
#include <fmt/core.h>

#include <set>

#include "server/api/documents.hpp"
#include "server/api/json.hpp"
#include "server/api/parameters.hpp"
#include "server/registry/transfer.hpp"

namespace gpucensus::api {
namespace {

constexpr std::size_t kPartBytes = 32768;

constexpr std::array kColumns{"maker",          "model",    "device", "api",        "driver",
                              "device_version", "os_build", "module", "power_mode", "reason"};
using Cells = std::array<std::string_view, kColumns.size()>;

// As the system and the driver spell them, which is what an app can read about itself.
Cells cells_of(const catalog::Description& d, std::string_view reason) {
  const catalog::Text none;
  // One carrier board takes several Jetson modules, and one module fits many boards.
  const bool by_model = !d.model.empty() && d.module.empty();
  return {(by_model ? d.host_maker : none).str(),
          (by_model ? d.host_model : none).str(),
          d.name.str(),
          name_of(d.api),
          d.driver.str(),
          d.device_version.str(),
          d.os_build.str(),
          d.module.str(),
          d.power_mode.str(),
          reason};
}

// One line a row, and nothing that a spreadsheet would take for a formula.
std::string csv_cell(std::string_view text) {
  std::string cell;
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start != std::string_view::npos && std::string_view("=+-@").find(text[start]) != std::string_view::npos)
    cell = "'";
  for (const char c : text) {
    if (c == '"') cell += c;
    cell += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return cell.find_first_of(",;\"") == std::string::npos ? cell : '"' + cell + '"';
}

// Goes through the entries twice: for those that pass, then for those that fail.
class AllowlistWriter {
 public:
  AllowlistWriter(std::vector<catalog::EntryPtr> entries, catalog::Admission admission, bool csv)
      : entries_(std::move(entries)), admission_(std::move(admission)), csv_(csv) {}

  bool operator()(std::string& part) {
    if (next_ == 0) part = opening();
    for (; next_ < entries_.size() && part.size() < kPartBytes; ++next_) {
      for (const catalog::Listing& listing : listings_of(*entries_[next_], admission_)) {
        if (listing.verdict != wanted_) continue;
        const catalog::Description& d = listing.record->description();
        if (d.unplaced && !shared_.insert(listing.record).second) continue;
        const std::string reason = reason_for(listing, admission_);
        part += csv_ ? csv_row(cells_of(d, reason)) : json_row(cells_of(d, reason));
      }
    }
    if (next_ < entries_.size()) return true;
    if (!csv_) part += wanted_ == Verdict::yes ? "]," : "]}\n";
    next_ = 0;
    any_ = false;
    return std::exchange(wanted_, Verdict::no) == Verdict::yes;
  }

 private:
  std::string opening() const {
    if (wanted_ == Verdict::no) return csv_ ? "" : R"("fail":[)";
    if (csv_) {
      std::string header = "verdict";
      for (const char* column : kColumns) header += fmt::format(",{}", column);
      return header + "\r\n";
    }
    Json rules = Json::array();
    for (const Rule& rule : admission_.rules) rules.push_back(rule.text);
    return fmt::format(R"({{"require":{},"pass":[)", dump(rules));
  }

  std::string csv_row(const Cells& cells) const {
    std::string row = wanted_ == Verdict::yes ? "pass" : "fail";
    for (const std::string_view cell : cells) row += ',' + csv_cell(cell);
    return row + "\r\n";
  }

  std::string json_row(const Cells& cells) {
    Json row = Json::object();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!cells[i].empty()) row[kColumns[i]] = cells[i];
    }
    return (std::exchange(any_, true) ? "," : "") + dump(row);
  }

  std::vector<catalog::EntryPtr> entries_;
  catalog::Admission admission_;
  bool csv_;
  std::set<const catalog::Record*> shared_;  // listed already, of those that all of a model's entries have
  Verdict wanted_ = Verdict::yes;
  std::size_t next_ = 0;
  bool any_ = false;
};

}  // namespace

http::Response allowlist(Registry& registry, const http::Request& request) {
  const std::string_view format = request.query.get("format");
  if (!format.empty() && format != "json" && format != "csv")
    throw http::Problem(400, "format: must be json or csv", "format");
  catalog::Admission admission = admission_of(request.query);
  auto entries = registry.view().read([](const catalog::Index& index) { return select(index, {}).entries; });
  const bool csv = format == "csv";
  http::Response response{.type = csv ? "text/csv; charset=utf-8" : "application/json",
                          .stream = AllowlistWriter(std::move(entries), std::move(admission), csv)};
  if (csv) response.headers.add("Content-Disposition", R"(attachment; filename="allowlist.csv")");
  return response;
}

// Each part is read in a transaction of its own, so a slow client holds up nothing.
http::Response public_export(Registry& registry) {
  const auto next_part = [&registry, seq = std::int64_t{0}](std::string& part) mutable {
    return registry.readers().with([&](store::Database& db) {
      const store::Transaction snapshot(db, store::Transaction::Kind::read);
      return export_public_part(db, seq, part);
    });
  };
  http::Response response{.type = "application/x-ndjson", .stream = next_part};
  response.headers.add("Content-Disposition", R"(attachment; filename="gpucensus-reports.ndjson")");
  return response;
}

}  // namespace gpucensus::api
