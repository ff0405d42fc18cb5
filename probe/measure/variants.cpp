// Lists a kernel's variants within the device's limits, and launches one.
#include "probe/measure/variants.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpucensus {
namespace {

Extent shrink(Extent group, Extent sides, std::size_t items) {
  while (group.x > std::max<std::size_t>(sides.x, 1)) group.x /= 2;
  while (group.y > std::max<std::size_t>(sides.y, 1)) group.y /= 2;
  while (group.area() > std::max<std::size_t>(items, 1)) (group.y > 1 ? group.y : group.x) /= 2;
  return group;
}

}  // namespace

std::string Variant::name() const {
  if (kernel == nullptr) return form;
  return group.y == 1 ? fmt::format("{}, group {}", form, group.x)
                      : fmt::format("{}, group {}x{}", form, group.x, group.y);
}

std::vector<Variant> variants_of(Workbench& bench, const std::string& name, const GroupSizes& groups,
                                 const std::string& define) {
  const auto& [program, shapes] = bench.program(name, define);
  std::vector<Variant> variants;
  bool has_kernels = false;
  for (const Extent shape : shapes) {
    Kernel* kernel = program->find_kernel(fmt::format("shape_{}_{}", shape.x, shape.y));
    if (kernel == nullptr) continue;
    has_kernels = true;
    if (kernel->group_limit() == 0) continue;  // not even one item of this shape fits, but another may
    for (const Extent wish : bench.limits().is_cpu ? std::vector{groups.cpu} : groups.gpu) {
      const Extent group = shrink(wish, bench.limits().group, kernel->group_limit());
      const auto same = [&](const Variant& other) { return other.kernel == kernel && other.group == group; };
      if (std::ranges::none_of(variants, same)) {
        variants.push_back(
            {fmt::format("shape {}x{}", shape.x, shape.y), program.get(), kernel, shape, group});
      }
    }
  }
  if (!has_kernels) throw Failure(Status::compile_error, "the program was built without its kernels");
  require_some(variants);
  return variants;
}

void require_some(const std::vector<Variant>& variants) {
  if (variants.empty()) throw OutOfMemory("the device lacks the resources to launch any shape");
}

Variant sibling(const Variant& variant, const std::string& entry) {
  Variant other = variant;
  other.kernel = variant.program->find_kernel(entry);
  if (other.kernel == nullptr) throw Failure(Status::compile_error, "the program was built without " + entry);
  other.group = shrink(variant.group, variant.group, other.kernel->group_limit());
  return other;
}

void launch_line(Workbench& bench, const Variant& variant, std::size_t items, Arguments arguments) {
  // Folded into rows: some devices take no more than 65535 items along a side.
  constexpr std::size_t kRowItems = 32768;
  const std::size_t groups = divide_up(std::max<std::size_t>(items, 1), variant.group.area());
  const std::size_t rows = divide_up(groups, kRowItems / variant.group.area());
  bench.session().launch(*variant.kernel, {divide_up(groups, rows), rows}, {variant.group.area(), 1},
                         arguments);
}

void launch_grid(Workbench& bench, const Variant& variant, Extent items, Arguments arguments) {
  bench.session().launch(*variant.kernel,
                         {divide_up(items.x, variant.group.x), divide_up(items.y, variant.group.y)},
                         variant.group, arguments);
}

}  // namespace gpucensus
