// upload and download: one array between host and device, by each kind of host memory.
#include "probe/measure/measure.hpp"
#include "probe/workloads/memory/streaming.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

constexpr std::string_view kPinned = "pinned";
constexpr std::string_view kPageable = "pageable";
constexpr std::string_view kMapped = "mapped";
constexpr std::size_t kLargestBytes = std::size_t{64} << 20;
constexpr std::size_t kTinyFloats = 16;
constexpr std::size_t kSmallestFloats = 16 * kBlockFloats;

// One device array and its counterparts on the host. `access` is the host's to the device array.
class Transfer {
 public:
  Transfer(Workbench& bench, std::size_t count, Access access)
      : bench_(bench),
        access_(access),
        values_(random_values<float>(1, kValueBound)),
        device_(bench, count, values_),
        pinned_(bench.pinned(device_.size_bytes())),
        pageable_(count) {
    // Touches every page, so that no timing pays for it.
    for (const std::span<float> host : {std::span(pageable_), pinned_floats()}) {
      for (std::size_t at = 0; at < count; at += kPeriod)
        std::copy_n(values_.begin(), std::min(kPeriod, count - at), &host[at]);
    }
  }

  void poison(const Variant& variant) {
    if (access_ == Access::write) return device_.poison();
    std::ranges::fill(host_for(variant), -1.0F);
  }

  void run(const Variant& variant) {
    Session& session = bench_.session();
    const std::span<std::byte> host = std::as_writable_bytes(host_for(variant));
    if (variant.form != kMapped) {
      return access_ == Access::write ? session.write(*device_.buffer(), 0, host)
                                      : session.read(*device_.buffer(), 0, host);
    }
    // OpenCL maps the device's memory to the host; CUDA maps the host's to the device, for a kernel to copy.
    if (variant.kernel == nullptr) {
      const bool maps =
          session.map(*device_.buffer(), host.size(), access_, [&](std::span<std::byte> mapped) {
            access_ == Access::write ? std::ranges::copy(host, mapped.begin())
                                     : std::ranges::copy(mapped, host.begin());
          });
      if (!maps) throw OutOfMemory("the driver refused a mapping that it had granted before");
      return;
    }
    Buffer* from = pinned_.device_view();
    Buffer* to = device_.buffer();
    if (access_ == Access::read) std::swap(from, to);
    const std::size_t items = device_.size() / variant.shape.x;
    launch_line(bench_, variant, items, {from, to, u32(items)});
    session.finish();
  }

  void verify(const Variant& variant) {
    const auto expected = [&](std::size_t i) { return values_[i % kPeriod]; };
    if (access_ == Access::write) return device_.expect(device_.size(), expected);
    const std::span<float> host = host_for(variant);
    for (const ElementRun run : runs_to_check(bench_.settings(), host.size())) {
      for (std::size_t i = run.first; i < run.first + run.count; ++i) {
        if (host[i] != expected(i)) fail_wrong("element " + std::to_string(i), host[i], expected(i));
      }
    }
  }

 private:
  std::span<float> pinned_floats() {
    return {reinterpret_cast<float*>(pinned_.bytes().data()), device_.size()};
  }
  std::span<float> host_for(const Variant& variant) {
    return variant.form == kPageable ? pageable_ : pinned_floats();
  }

  Workbench& bench_;
  Access access_;
  std::vector<float> values_;
  DeviceArray<float> device_;
  PinnedMemory& pinned_;
  std::vector<float> pageable_;
};

// Whether the host reaches a device array without its bytes being moved, which is far quicker than a copy.
bool maps_in_place(Workbench& bench, std::size_t count, Access access, double gigabytes_per_second) {
  constexpr int kFarQuicker = 5;
  if (!bench.limits().shares_host_memory) return false;
  const DeviceArray<float> array(bench, count);
  bool maps = false;
  const auto map = [&] {
    maps = bench.session().map(*array.buffer(), array.size_bytes(), access, [](auto) {});
  };
  Seconds least = Seconds::max();
  for (int attempt = 0; attempt < 3; ++attempt) least = std::min(least, bench.time(1, map).host);
  const Seconds copying(static_cast<double>(array.size_bytes()) / (1e9 * gigabytes_per_second));
  return !maps ||
         kFarQuicker * least < copying;  // CUDA maps no array, since its kernels use the host's memory
}

// The kinds of host memory that the driver grants for an array of that many floats. Pageable is always one.
std::vector<Variant> granted_variants(Workbench& bench, std::size_t count, Access access) {
  const DeviceArray<float> array(bench, count);
  PinnedMemory& pinned = bench.pinned(array.size_bytes());
  std::vector<Variant> variants;
  if (pinned.is_pinned()) variants.push_back({std::string(kPinned)});
  variants.push_back({std::string(kPageable)});
  if (pinned.device_view() != nullptr) {
    variants.push_back(likeliest(variants_of(bench, "copy")));
    variants.back().form = kMapped;
  } else if (bench.session().map(*array.buffer(), array.size_bytes(), access, [](auto) {})) {
    variants.push_back({std::string(kMapped)});
  }
  for (Variant& variant : variants) variant.metric = variant.form;
  return variants;
}

Plan transfer_plan(Workbench& bench, Access access) {
  const std::size_t largest = std::min(kLargestBytes, bench.array_budget_bytes()) / sizeof(float);
  Plan plan{.check_amount = 5 * kBlockFloats,
            .sizing = {.smallest = kSmallestFloats, .largest = largest, .uncached = largest},
            .host_timed = true};
  // A driver may map small arrays and refuse large ones, so it is asked about the largest that fits.
  for (std::size_t count = largest; plan.variants.empty(); count /= 2) {
    try {
      plan.variants = granted_variants(bench, count, access);
    } catch (const OutOfMemory&) {
      if (count <= kSmallestFloats) throw;
    }
  }
  const bool maps = plan.variants.back().form == kMapped;
  if (!maps) plan.note = "the driver refuses to map memory";
  plan.load = [&bench, access](std::size_t count) {
    const auto transfer = std::make_shared<Transfer>(bench, count, access);
    const auto tiny = std::make_shared<Transfer>(bench, kTinyFloats, access);
    return Problem{.work = static_cast<double>(count * sizeof(float)),
                   .size = bytes_in_words(count * sizeof(float)),
                   .launch = std::bind_front(&Transfer::run, transfer),
                   .verify = std::bind_front(&Transfer::verify, transfer),
                   .reset = std::bind_front(&Transfer::poison, transfer),
                   .launch_empty = std::bind_front(&Transfer::run, tiny)};
  };
  plan.annotate = [&bench, access, maps](const Variant&, std::size_t count, Result& result) {
    if (maps && maps_in_place(bench, count, access, *result.value)) {
      add_detail(result, "zero-copy: mapping moves no data here, so the figure is that of a copy in memory");
    }
  };
  return plan;
}

}  // namespace

Plan plan_upload(Workbench& bench) { return transfer_plan(bench, Access::write); }
Plan plan_download(Workbench& bench) { return transfer_plan(bench, Access::read); }

}  // namespace gpucensus
