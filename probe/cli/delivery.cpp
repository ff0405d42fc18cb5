// Saves, prints and submits a report.
#include "probe/cli/delivery.hpp"

#include "probe/cli/files.hpp"
#include "probe/cli/submission.hpp"

namespace gpucensus {

void add_delivery_options(std::vector<Option>& options, Delivery& delivery) {
  options.push_back({"--json", "", "Print the report as JSON", set(delivery.json)});
  options.push_back({"-o,--output", "FILE", "Also save the report, as JSON", store(delivery.output)});
  options.push_back(registry_option("--submit", "Also send the report to this registry, which publishes it",
                                    delivery.registry));
}

int deliver(const Report& report, const Delivery& delivery, Listing listing, std::size_t first_number) {
  int code = 0;
  const auto attempt = [&](const std::function<void()>& part) {
    try {
      part();
    } catch (const std::runtime_error& error) {
      tell(error.what());
      code = 1;
    }
  };
  if (delivery.output) attempt([&] { write_file(*delivery.output, report_text(report)); });
  const std::optional<std::string> saved = code == 0 ? delivery.output : std::nullopt;
  attempt([&] {
    print(delivery.json ? report_text(report)
                        : format_report(report, listing, Palette(stdout), first_number));
  });
  if (delivery.registry) {
    const auto receipt = submit_or_keep(report, *delivery.registry, saved);
    if (!receipt) return 1;
    tell("submitted: " + receipt->url);
  }
  return code;
}

}  // namespace gpucensus
