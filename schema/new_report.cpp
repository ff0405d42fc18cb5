// Makes a report's id and time stamp.
#include "schema/new_report.hpp"

#include <random>

#include "schema/time.hpp"

namespace gpucensus {

Report new_report() {
  Report report{.id = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx", .source = {"gpucensus", GPUCENSUS_VERSION}};
  std::random_device random("/dev/urandom");
  for (char& digit : report.id) {
    if (digit == 'x') digit = "0123456789abcdef"[random() % 16];
    if (digit == 'y') digit = "89ab"[random() % 4];
  }
  report.created = rfc3339(now());
  return report;
}

}  // namespace gpucensus
