// Turns a report into votes, and folds one submitter's reports into one vote.
#include "server/catalog/vote.hpp"

#include <map>

#include "schema/identity/driver.hpp"
#include "schema/identity/identity.hpp"
#include "schema/rules/evidence.hpp"
#include "schema/summary.hpp"
#include "schema/text.hpp"
#include "server/catalog/codec.hpp"
#include "server/crypto.hpp"

namespace gpucensus::catalog {
namespace {

// The report keeps what is past these.
constexpr std::size_t kMaxMetrics = 12;
constexpr std::size_t kMaxMetricName = 40;
constexpr std::size_t kMaxDetail = 200;

constexpr std::size_t kFullListing = 20;  // properties

bool from_probe(const Report& report) { return report.source.tool == "gpucensus"; }

Description describe(const Report& report, const Identity& identity, Api api) {
  const Host& host = report.host;
  Description d{Text(identity.id),        Text(identity.group),       Text(identity.model),
                Text(identity.chip.name), Text(identity.chip.vendor), api};
  d.kind = identity.kind;
  d.unplaced = identity.unplaced;
  d.known_model = !identity.model.empty() || (identity.kind == HostKind::computer && !identity.chip.vague);
  d.tool = Text(report.source.tool);
  d.host_kind = host.kind;
  d.host_maker = Text(host.maker);
  d.host_model = Text(host.model);
  d.module = Text(host.module);
  d.soc = Text(host.soc);
  d.os = Text(host.os);
  d.os_version = Text(host.os_version);
  d.arch = Text(host.arch);
  if (d.on_android()) d.os_build = Text(host.os_build);
  d.rank = from_probe(report) ? kProbeRank : 1;
  return d;
}

Text driver_id(const std::vector<std::string>& parts) { return Text(sha256(encode(parts)).substr(0, 16)); }

Description describe_device(const Report& report, std::size_t index) {
  const Device& device = report.devices[index];
  const DriverName driver = driver_of(device);
  Description d = describe(report, identify(report.host, device), device.api);
  d.type = device.type;
  d.family = Text(driver.family);
  d.release = Text(driver.version);
  if (!d.model.empty()) d.power_mode = Text(report.host.power_mode);
  d.driver_id =
      driver_id({driver.family, driver.version, tidy(device.driver), d.os_build.str(), d.power_mode.str()});
  d.name = Text(device.name);
  d.reported_vendor = Text(device.vendor);
  d.driver = Text(device.driver);
  d.version = Text(device.version);
  d.device_version =
      Text(shortened(std::string(text_property(device.properties, "CL_DEVICE_VERSION")), kMaxDetail));
  d.compute_units = device.compute_units;
  d.clock_mhz = device.clock_mhz;
  d.memory_bytes = device.memory_bytes;
  d.variables = variables_of(device);
  d.traits = traits_digest(device);
  d.origin.device = static_cast<std::uint8_t>(index);
  if (device.properties.size() >= kFullListing) ++d.rank;
  return d;
}

// Identical cards in one host cast one ballot: a failure if any has one, else the median card's.
Ballot ballot_of(std::vector<const Result*>& results, const WorkloadInfo& workload) {
  std::ranges::stable_sort(results, {}, [](const Result* result) { return result->value; });
  const auto failure = std::ranges::find_if(results, is_failure, &Result::status);
  const Result& result = failure != results.end() ? **failure : *results[results.size() / 2];
  Ballot ballot{.status = result.status,
                .current = is_current(result, workload) && result.sizing != SizingKind::chosen,
                .detail = shortened(result.detail, kMaxDetail)};
  if (!ballot.current || !result.value) return ballot;
  ballot.value = Decimal(*result.value);
  ballot.noise = Decimal(result.noise.value_or(0));
  for (const auto& [name, value] : result.metrics) {
    if (name.size() <= kMaxMetricName && ballot.metrics.size() < kMaxMetrics)
      ballot.metrics.push_back({Text(name), Decimal(value)});
  }
  return ballot;
}

struct Cards {
  Vote vote;
  PerWorkload<std::vector<const Result*>> results;
};

void add_measurements(Cards& cards, const Device& device, Origin origin) {
  for (const Result& result : device.results) {
    const WorkloadInfo* workload = find_workload(result.workload);
    if (workload && result.status != Status::skipped) cards.results[index_of(*workload)].push_back(&result);
  }
  if (device.app_loadable) cards.vote.app_loadable = device.app_loadable;
  if (device.sustained) cards.vote.sustained = {Decimal(device.sustained->ratio), origin};
}

// That a phone has no CUDA is no news, so that counts only on NVIDIA's hardware or when it is all we know.
bool shows_no_gpu(const Report& report, const Runtime& runtime) {
  if (runtime.status != RuntimeStatus::absent && runtime.status != RuntimeStatus::failed) return false;
  const auto its_gpu = [&](const Device& device) {
    return device.api == runtime.api && device.type == DeviceType::gpu;
  };
  if (std::ranges::any_of(report.devices, its_gpu)) return false;
  if (runtime.api == Api::opencl || runtime.status == RuntimeStatus::failed) return true;
  const std::string host = report.host.maker + report.host.model + report.host.module + report.host.soc;
  const auto opencl_probed = [](const Runtime& other) {
    return other.api == Api::opencl && other.status != RuntimeStatus::not_probed;
  };
  return contains_ignoring_case(host, "nvidia") || contains_ignoring_case(host, "jetson") ||
         contains_ignoring_case(host, "tegra") || std::ranges::none_of(report.runtimes, opencl_probed);
}

char rank_of(const std::optional<Ballot>& ballot) { return !ballot ? 0 : ballot->current ? 2 : 1; }

}  // namespace

bool Description::on_android() const { return contains_ignoring_case(os.str(), "android"); }

bool Vote::measured() const {
  return std::ranges::any_of(ballots, [](const auto& ballot) { return ballot.has_value(); });
}

std::string Vote::key() const { return description.entry.str() + " " + description.driver_id.str(); }

std::string Vote::ranks() const {
  std::string bytes{static_cast<char>(description.rank), app_loadable.has_value(), sustained.has_value()};
  for (const auto& ballot : ballots) bytes += rank_of(ballot);
  return bytes;
}

void Vote::stamp(std::int64_t report_seq, std::int64_t time) {
  seq = description.origin.seq = report_seq;
  if (sustained) sustained->origin.seq = report_seq;
  received = time;
}

void Vote::fill_from(Vote earlier) {
  if (earlier.description.rank > description.rank) description = std::move(earlier.description);
  if (!app_loadable) app_loadable = earlier.app_loadable;
  if (!sustained) sustained = earlier.sustained;
  for (std::size_t i = 0; i < ballots.size(); ++i) {
    if (rank_of(earlier.ballots[i]) > rank_of(ballots[i])) ballots[i] = std::move(earlier.ballots[i]);
  }
}

std::vector<Vote> votes_of(const Report& report) {
  std::map<std::string, Cards> by_key;
  const auto cards_for = [&](Description description) -> Cards& {
    Vote vote{std::move(description)};
    const auto [place, fresh] = by_key.try_emplace(vote.key());
    if (fresh) place->second.vote = std::move(vote);
    return place->second;
  };
  for (std::size_t i = 0; i < report.devices.size(); ++i) {
    Cards& cards = cards_for(describe_device(report, i));
    // Another tool's figures come from other kernels, unchecked.
    if (from_probe(report))
      add_measurements(cards, report.devices[i], {.device = static_cast<std::uint8_t>(i)});
  }
  for (const Runtime& runtime : report.runtimes) {
    const auto identity =
        shows_no_gpu(report, runtime) ? identify_model(report.host, runtime.api) : std::nullopt;
    if (!identity) continue;
    Description d = describe(report, *identity, runtime.api);
    d.runtime = runtime.status;
    d.driver_id = driver_id({d.os.str(), d.os_version.str(), d.os_build.str()});
    cards_for(std::move(d));
  }

  std::vector<Vote> votes;
  votes.reserve(by_key.size());
  for (auto& [key, cards] : by_key) {
    for (const WorkloadInfo& workload : kWorkloads) {
      auto& results = cards.results[index_of(workload)];
      if (!results.empty()) cards.vote.ballots[index_of(workload)] = ballot_of(results, workload);
    }
    votes.push_back(std::move(cards.vote));
  }
  return votes;
}

}  // namespace gpucensus::catalog
