// What one submitter says about one driver on one entry: their latest evidence on each question.
#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <vector>

#include "schema/report.hpp"
#include "schema/workloads.hpp"
#include "server/catalog/decimal.hpp"
#include "server/catalog/text.hpp"
#include "server/catalog/traits.hpp"

namespace gpucensus::catalog {

// One device of one stored report.
struct Origin {
  std::int64_t seq = 0;
  std::uint8_t device = 0;
  static auto members(auto& self) { return std::tie(self.seq, self.device); }
};

// The lowest rank of a description that the probe gave.
inline constexpr std::uint8_t kProbeRank = 3;

// What the device is, by one report.
struct Description {
  // The entry (schema/identity/identity.hpp).
  Text entry, group, model, chip, vendor;
  Api api = Api::opencl;
  DeviceType type = DeviceType::gpu;
  HostKind kind = HostKind::unknown;
  bool unplaced = false;
  bool known_model = false;  // an app could tell that it runs on this very device

  // The driver. A runtime that is absent, or fails on start, is one too: it has a history and votes.
  Text driver_id, family, release, os_build, power_mode;
  RuntimeStatus runtime = RuntimeStatus::ok;

  // In the report's own words.
  Text tool, name, reported_vendor, driver, version, device_version;
  std::optional<std::uint32_t> compute_units, clock_mhz;
  std::optional<std::uint64_t> memory_bytes;
  HostKind host_kind = HostKind::unknown;
  Text host_maker, host_model, module, soc, os, os_version, arch;
  std::vector<Variable> variables;
  TraitsDigest traits{};

  Origin origin;
  std::uint8_t rank = 0;  // the probe's word is above an import's, and a full listing above a short one

  bool has_device() const { return runtime == RuntimeStatus::ok; }
  bool on_android() const;

  static auto members(auto& d) {
    return std::tie(d.entry, d.group, d.model, d.chip, d.vendor, d.api, d.type, d.kind, d.unplaced,
                    d.known_model, d.driver_id, d.family, d.release, d.os_build, d.power_mode, d.runtime,
                    d.tool, d.name, d.reported_vendor, d.driver, d.version, d.device_version, d.compute_units,
                    d.clock_mhz, d.memory_bytes, d.host_kind, d.host_maker, d.host_model, d.module, d.soc,
                    d.os, d.os_version, d.arch, d.variables, d.traits, d.origin, d.rank);
  }
};

struct Metric {
  Text name;
  Decimal value;
  static auto members(auto& self) { return std::tie(self.name, self.value); }
};

struct Ballot {
  Status status = Status::ok;
  bool current = false;  // of the present revision, at a fitted size; only then are there figures
  Decimal value, noise;
  std::vector<Metric> metrics;
  std::string detail;
  static auto members(auto& b) {
    return std::tie(b.status, b.current, b.value, b.noise, b.metrics, b.detail);
  }
};

struct Endurance {
  Decimal ratio;
  Origin origin;  // which has the curve
  static auto members(auto& self) { return std::tie(self.ratio, self.origin); }
};

template <class T>
using PerWorkload = std::array<T, kWorkloads.size()>;

inline std::size_t index_of(const WorkloadInfo& workload) { return &workload - kWorkloads.data(); }

struct Vote {
  Description description;
  PerWorkload<std::optional<Ballot>> ballots;
  std::optional<bool> app_loadable;
  std::optional<Endurance> sustained;
  std::int64_t seq = 0;  // of the latest report
  std::int64_t received = 0;

  bool measured() const;
  // Names the entry and the driver.
  std::string key() const;
  // A byte for each question, higher for stronger evidence. Of two reports, the later one answers a
  // question unless the earlier one ranks higher on it.
  std::string ranks() const;

  void stamp(std::int64_t report_seq, std::int64_t time);
  void fill_from(Vote earlier);

  static auto members(auto& v) {
    return std::tie(v.description, v.ballots, v.app_loadable, v.sustained, v.seq, v.received);
  }
};

// One vote for each entry and driver that the report has evidence on, sorted by key.
std::vector<Vote> votes_of(const Report& report);

}  // namespace gpucensus::catalog
