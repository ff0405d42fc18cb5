// Format 1 said in a result's `detail` what format 2 says in fields. This is the only code that reads it.
#include "schema/report_upgrade.hpp"

#include "schema/text.hpp"

namespace gpucensus {
namespace {

constexpr std::array<std::string_view, 13> kSizedByOption{
    "erode3",     "erode5", "dilate3",   "median3", "median5", "convolve5",    "gaussian5",
    "bilateral5", "resize", "histogram", "harris",  "fast9",   "image_compare"};

bool says_chosen_size(const Result& result) { return contains(result.detail, "timed at --size "); }

}  // namespace

void upgrade(Report& report) {
  if (report.format != 1) return;
  // Only a result that passed says that --size was given. The others of the same run had that size too.
  const bool size_was_chosen = std::ranges::any_of(report.devices, [](const Device& device) {
    return std::ranges::any_of(device.results, says_chosen_size);
  });
  for (Device& device : report.devices) {
    for (Result& result : device.results) {
      const bool shares_size = size_was_chosen && result.status != Status::ok &&
                               std::ranges::count(kSizedByOption, result.workload) != 0;
      if (contains(result.detail, "shortened: ")) result.sizing = SizingKind::shortened;
      if (says_chosen_size(result) || shares_size) result.sizing = SizingKind::chosen;
      if (result.status == Status::timeout)
        result.timeout_s = parse_decimal(word_after(result.detail, "no answer in "));
    }
  }
}

}  // namespace gpucensus
