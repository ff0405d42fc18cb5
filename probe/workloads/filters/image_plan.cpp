// Sizes, uploads and checks images.
#include "probe/workloads/filters/image_plan.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace gpucensus {
namespace {

// Wider than a group of the widest shape, and odd both ways.
constexpr Extent kCheckSize{531, 37};
constexpr std::size_t kCheckAmount = 1;

}  // namespace

DeviceImage::DeviceImage(Workbench& bench, const Image& image)
    : DeviceArray(bench, pitch_of(image.size()) * image.size().y,
                  image.rows(std::min(image.tile().y, image.size().y), pitch_of(image.size()))),
      width(image.width()),
      height(image.height()),
      pitch(u32(pitch_of(image.size()))) {}

template <class T>
void Plane<T>::expect_pixels(const std::function<double(int, int)>& expected, double tolerance) const {
  const std::size_t pitch = pitch_of(extent);
  const std::size_t count = pitch * (extent.y - 1) + extent.x;
  std::vector<ElementRun> runs = runs_to_check(this->bench().settings(), count);
  if (runs.size() > 1 && extent.y > 1) {
    // A random run seldom meets a side, so add the end of a middle row and the start of the next.
    const std::size_t side = std::min<std::size_t>(extent.x, 32);
    runs.push_back({extent.y / 2 * pitch - pitch + extent.x - side, pitch - extent.x + 2 * side});
  }
  for (const ElementRun run : runs) {
    const std::vector<T> values = this->read(run);
    for (std::size_t i = 0; i < run.count; ++i) {
      const std::size_t x = (run.first + i) % pitch;
      const std::size_t y = (run.first + i) / pitch;
      if (x >= extent.x) continue;
      const double wanted = expected(static_cast<int>(x), static_cast<int>(y));
      if (const bool close = std::abs(values[i] - wanted) <= tolerance; !close) {
        fail_wrong(fmt::format("pixel {},{}", x, y), values[i], wanted);
      }
    }
  }
}

template <class T>
std::vector<T> Plane<T>::pixels() const {
  const std::size_t pitch = pitch_of(extent);
  std::vector<T> values = this->read({0, pitch * extent.y});
  for (std::size_t y = 1; y < extent.y; ++y)
    std::memmove(&values[y * extent.x], &values[y * pitch], extent.x * sizeof(T));
  values.resize(extent.area());
  return values;
}

template struct Plane<std::uint8_t>;
template struct Plane<float>;

std::vector<Variant> pixel_variants(Workbench& bench, const std::string& name, const GroupSizes& groups) {
  std::vector<Variant> variants = plain_variants(bench, name, groups);
  const Limits& limits = bench.limits();
  if (!limits.takes_cpu_shapes())
    add_tuned_variants(variants, bench, name, groups, "WIDE_VECTORS=0", " in words");
  if (limits.nvidia_arch == 0 && !limits.emulates_gpu)
    add_tuned_variants(variants, bench, name, groups, "WIDE_VECTORS=1", " in vectors");
  require_some(variants);
  return variants;
}

Extent items_for(const Variant& variant, Extent size) {
  return {divide_up(size.x, variant.shape.x), divide_up(size.y, variant.shape.y)};
}

Problem image_problem(const Image& image, const DeviceImage& input) {
  return {.work = static_cast<double>(image.size().area()),
          .size = fmt::format("{}x{}", image.width(), image.height()),
          .inputs = {input}};
}

Extent image_size_for(const Workbench& bench, std::size_t amount) {
  if (amount == kCheckAmount) return kCheckSize;
  if (const std::optional<Extent> chosen = bench.settings().image_size; chosen && amount >= chosen->area())
    return *chosen;
  // Three by two or so, and never a power of two wide: rows that far apart compete for the same cache sets.
  std::size_t width = 192;
  while (2 * width * width < amount) width *= 2;
  return {width, amount / width / 64 * 64};
}

Plan image_plan(Workbench& bench, ImageWorkload workload) {
  Sizing sizing{kSmallestPixels,
                std::min(workload.most_pixels, bench.array_budget_bytes() / workload.bytes_per_pixel)};
  if (const std::optional<Extent> size = bench.settings().image_size) {
    if (size->area() * static_cast<std::uint64_t>(workload.bytes_per_pixel) >
        bench.limits().allocation_bytes) {
      throw OutOfMemory(fmt::format("{}x{} is more than the device allocates at once", size->x, size->y));
    }
    sizing.largest = std::max(sizing.smallest, std::bit_ceil(size->area()));
  }
  return {
      .variants = std::move(workload.variants),
      .check_amount = kCheckAmount,
      .sizing = sizing,
      .load = [&bench, load = workload.load, input = workload.input](
                  std::size_t amount) { return load(input(image_size_for(bench, amount))); },
      .has_chosen_size = bench.settings().image_size.has_value(),
      .load_job = [load = workload.load, input = workload.input] { return load(input(kFrame).flattened()); },
      .load_image = workload.load};
}

}  // namespace gpucensus
