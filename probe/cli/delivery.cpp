// Saves, prints and submits a report.
#include "probe/cli/delivery.hpp"

#include <fmt/core.h>

#include <csignal>
#include <system_error>

#include "probe/cli/submission.hpp"
#include "probe/files/files.hpp"
#include "schema/report_json.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

bool is_kept(const Delivery& delivery) { return delivery.output || delivery.registry; }

std::string parse_label(const std::string& text) {
  if (trim(text).empty() || text.size() > kMaxNameLength || printable(text) != text) {
    throw UsageError(fmt::format("--label takes a name of up to {} bytes, on one line", kMaxNameLength));
  }
  return std::string(trim(text));
}

}  // namespace

void add_delivery_options(std::vector<Option>& options, Delivery& delivery) {
  options.push_back({"--label", "NAME",
                     "Name this physical unit in the report. A registry publishes the name",
                     [&delivery](const std::string& text) { delivery.label = parse_label(text); }});
  options.push_back({"--json", "", "Print the report as JSON", set(delivery.json)});
  options.push_back({"-o,--output", "FILE", "Also save the report, as JSON; - means --json",
                     [&delivery](const std::string& path) {
                       if (path.empty()) throw UsageError("-o takes a file's name");
                       if (path == "-") {
                         delivery.json = true;
                       } else {
                         delivery.output = path;
                       }
                     }});
  options.push_back(registry_option("--submit", "Also send the report to this registry, which publishes it",
                                    delivery.registry));
}

void survive_closed_pipe(const Delivery& delivery) {
  if (is_kept(delivery)) std::signal(SIGPIPE, SIG_IGN);
}

int deliver(Report report, const Delivery& delivery, Listing listing, std::size_t first_number) {
  report.label = delivery.label;
  int code = 0;
  std::optional<std::string> saved = delivery.output;
  try {
    if (saved) write_file(*saved, report_text(report));
  } catch (const std::system_error& error) {
    print_error(error.what());
    code = 1;
    saved = save_copy(report);
    if (saved) print_error("the report was saved as " + *saved + " instead");
  }
  try {
    print(delivery.json ? report_text(report)
                        : format_report(report, listing, Palette(stdout), first_number));
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::broken_pipe || !is_kept(delivery)) {
      print_error(error.what());
      code = 1;
    }
  }
  if (delivery.registry) {
    const auto receipt = submit_or_keep(report, *delivery.registry, saved);
    if (!receipt) return 1;
    print_error("submitted: " + receipt->url);
  }
  return code;
}

}  // namespace gpucensus
