// Makes a report's id and time stamp.
#include "schema/new_report.hpp"

#include <ctime>
#include <random>

namespace gpucensus {

Report new_report() {
  Report report{.id = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx", .source = {"gpucensus", GPUCENSUS_VERSION}};
  std::random_device random("/dev/urandom");
  for (char& digit : report.id) {
    if (digit == 'x') digit = "0123456789abcdef"[random() % 16];
    if (digit == 'y') digit = "89ab"[random() % 4];
  }
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  char text[32];
  report.created.assign(text, std::strftime(text, sizeof text, "%FT%TZ", gmtime_r(&now, &utc)));
  return report;
}

}  // namespace gpucensus
