// Turns a report into runs.
#include "schema/evidence/run.hpp"

#include <fmt/format.h>

#include <map>

#include "schema/text.hpp"
#include "schema/time.hpp"

namespace gpucensus {
namespace {

constexpr std::size_t kPropertiesOfFullListing = 20;

// Where identical cards differ, the status that comes first here speaks for all of them.
int precedence(const Outcome& outcome) {
  if (outcome.fails()) return outcome.status == Status::wrong ? 0 : 1;
  if (outcome.status == Status::unsupported) return 2;
  if (outcome.passes()) return outcome.figure ? 3 : 4;
  return 5;
}

// Of cards that all pass, the median one speaks.
Outcome outcome_of_cards(std::vector<Outcome>& cards) {
  const int first = precedence(std::ranges::min(cards, {}, precedence));
  std::erase_if(cards, [&](const Outcome& card) { return precedence(card) != first; });
  std::ranges::stable_sort(cards, {},
                           [](const Outcome& card) { return card.figure.value_or(Figure()).value; });
  return std::move(cards[cards.size() / 2]);
}

void add_measurements(Run& run, const Report& report, std::span<const std::uint32_t> cards) {
  RunHeader& header = run.header;
  std::map<std::pair<std::string, std::uint32_t>, std::vector<Outcome>> by_key;
  for (const std::uint32_t card : cards) {
    const Device& device = report.devices[card];
    for (const Result& result : device.results) {
      if (auto outcome = outcome_of(result))
        by_key[{outcome->workload, outcome->key().second}].push_back(std::move(*outcome));
    }
    if (device.app_loadable) header.app_loadable = *device.app_loadable && header.app_loadable.value_or(true);
    if (device.sustained && (!header.sustained_ratio || device.sustained->ratio < *header.sustained_ratio)) {
      header.sustained_ratio = device.sustained->ratio;
      header.sustained_device = card;
    }
  }
  for (auto& [key, outcomes] : by_key) {
    const Outcome& outcome = run.outcomes.emplace_back(outcome_of_cards(outcomes));
    const bool skipped = outcome.status == Status::skipped;
    header.measured |= !skipped && !outcome.is_test();
    header.coverage += fmt::format("{}{}:{}{}", header.coverage.empty() ? "" : " ", outcome.workload,
                                   outcome.revision, skipped ? "?" : "");
  }
}

// That a phone lacks another maker's API is no news. It counts only on that maker's hardware, or when no
// other API was probed.
bool shows_no_gpu(const Report& report, const Runtime& runtime) {
  if (runtime.status != RuntimeStatus::absent && runtime.status != RuntimeStatus::failed) return false;
  const auto is_its_gpu = [&](const Device& device) {
    return device.api == runtime.api && device.type == DeviceType::gpu;
  };
  if (std::ranges::any_of(report.devices, is_its_gpu)) return false;
  const std::string_view vendor = api_info(runtime.api).sole_vendor;
  if (vendor.empty() || runtime.status == RuntimeStatus::failed) return true;
  const auto is_other_api = [&](const Runtime& other) {
    return other.api != runtime.api && other.status != RuntimeStatus::not_probed;
  };
  return vendor_of_host(report.host) == vendor || std::ranges::none_of(report.runtimes, is_other_api);
}

}  // namespace

bool is_from_probe(const Report& report) { return report.source.tool == "gpucensus"; }

std::set<std::string_view> suites_in(const Report& report) {
  std::set<std::string_view> suites;
  for (const Device& device : report.devices) {
    for (const Result& result : device.results) suites.insert(suite_of(result.workload));
  }
  suites.erase("");
  return suites;
}

std::vector<Run> runs_of(const Report& report, const Arrival& arrival) {
  const bool probed = is_from_probe(report);
  const RunHeader header{
      .report_id = report.id,
      .format = report.format,
      .arrival = arrival,
      .label = arrival.trusted ? report.label : "",
      .created = std::min(parse_rfc3339(report.created).value_or(0), static_cast<double>(arrival.received)),
      .authority = Authority::short_probe,
      .suites = fmt::format("{}", fmt::join(suites_in(report), " "))};
  std::vector<Run> runs;
  std::vector<std::vector<std::uint32_t>> cards;  // the devices of each run
  const auto place_of = [&](Description description) {
    const auto on_entry = [&](const Run& run) { return run.description.entry == description.entry; };
    const std::size_t place =
        std::ranges::find_if(runs,
                             [&](const Run& run) {
                               return on_entry(run) && run.description.driver_id == description.driver_id;
                             }) -
        runs.begin();
    if (place < runs.size()) return place;
    const bool repeats_entry = std::ranges::any_of(runs, on_entry);
    runs.push_back({header, std::move(description)});
    runs.back().header.repeats_entry = repeats_entry;
    cards.emplace_back();
    return place;
  };

  for (std::uint32_t i = 0; i < report.devices.size(); ++i) {
    const std::size_t place = place_of(describe_device(report, report.devices[i]));
    cards[place].push_back(i);
  }
  for (std::size_t i = 0; i < runs.size(); ++i) {
    RunHeader& own = runs[i].header;
    // Cards of one name may differ in memory. A rule must hold for all of them, so the smallest describes
    // them.
    own.device =
        std::ranges::min(cards[i], {}, [&](std::uint32_t card) { return report.devices[card].memory_bytes; });
    if (own.device != cards[i].front())
      runs[i].description = describe_device(report, report.devices[own.device]);
    const bool full = report.devices[own.device].properties.size() >= kPropertiesOfFullListing;
    own.authority = probed ? (full ? Authority::full_probe : Authority::short_probe)
                           : (full ? Authority::full_import : Authority::short_import);
    if (probed) add_measurements(runs[i], report, cards[i]);
  }
  for (const Runtime& runtime : report.runtimes) {
    if (!probed || !shows_no_gpu(report, runtime)) continue;
    if (const auto identity = identify_model(report.host, runtime.api))
      place_of(describe_missing_runtime(report, runtime, *identity));
  }
  return runs;
}

}  // namespace gpucensus
