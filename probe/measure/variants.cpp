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

std::string form_of(Extent shape) { return fmt::format("shape {}x{}", shape.x, shape.y); }

// Adds the variant once for each group size. Returns false if its program has no such entry point.
bool add_groups(std::vector<Variant>& variants, Workbench& bench, const GroupSizes& groups, Variant variant) {
  const Limits& limits = bench.limits();
  variant.kernel = variant.program->find_kernel(fmt::format("shape_{}_{}", variant.shape.x, variant.shape.y));
  if (variant.kernel == nullptr) return false;
  if (variant.kernel->group_limit() == 0) {
    bench.build_record(variant.file)
        .note_loss(variant.form, {.failure = "the device lacks the resources for one item"});
    return true;
  }
  for (const Extent wish : limits.takes_cpu_shapes() ? std::vector{groups.cpu} : groups.gpu) {
    variant.group = shrink(wish, limits.group, variant.kernel->group_limit());
    const auto same = [&](const Variant& other) { return other.name() == variant.name(); };
    if (std::ranges::none_of(variants, same)) variants.push_back(variant);
  }
  return true;
}

// Drivers refuse a program with all sorts of codes, and a tuned shape is to fail alone on any of them.
BuildOutcome build_tuned(BuildRecord& record, const std::string& step, const std::function<void()>& build) {
  try {
    return record.run_tuned_step(step, build);
  } catch (const Failure& failure) {
    if (failure.status() != Status::error) throw;
    return {.failure = failure.what()};
  }
}

}  // namespace

std::string Variant::name() const {
  if (kernel == nullptr) return form;
  return group.y == 1 ? fmt::format("{}, group {}", form, group.x)
                      : fmt::format("{}, group {}x{}", form, group.x, group.y);
}

std::vector<Variant> plain_variants(Workbench& bench, const std::string& name, const GroupSizes& groups) {
  const Extent shape = declared_shapes(bench.source(name)).at(0);
  std::vector<Variant> variants;
  bench.build_record(name).run_plain_step("program", [&] {
    Program& program = bench.program(name, "TUNED=0", {shape});
    const Variant variant{.form = form_of(shape), .program = &program, .shape = shape, .file = name};
    if (!add_groups(variants, bench, groups, variant))
      throw Failure(Status::compile_error, "the program was built without its kernels");
  });
  return variants;
}

void add_tuned_variants(std::vector<Variant>& variants, Workbench& bench, const std::string& name,
                        const GroupSizes& groups, const std::string& define, const std::string& suffix) {
  const auto add = [&](const std::vector<Extent>& shapes) {
    Program& program = bench.program(name, "TUNED=1 " + define, shapes);
    for (const Extent shape : shapes) {
      add_groups(variants, bench, groups,
                 {.form = form_of(shape) + suffix,
                  .program = &program,
                  .shape = shape,
                  .file = name,
                  .tuned = true});
    }
  };
  std::vector<Extent> shapes = declared_shapes(bench.source(name));
  shapes.erase(shapes.begin());
  // One program for all of them is the quickest to build. If it fails, each shape gets a program of its own.
  BuildRecord& record = bench.build_record(name);
  // A lone shape keeps its own name, so that a build which hung or crashed is not tried twice.
  const std::string joint_step = (shapes.size() == 1 ? form_of(shapes[0]) : "tuned shapes") + suffix;
  if (shapes.empty() || build_tuned(record, joint_step, [&] { add(shapes); }).built) return;
  for (const Extent shape : shapes) {
    const std::string form = form_of(shape) + suffix;
    record.note_loss(form, build_tuned(record, form, [&] { add({shape}); }));
  }
}

std::vector<Variant> variants_of(Workbench& bench, const std::string& name, const GroupSizes& groups) {
  std::vector<Variant> variants = plain_variants(bench, name, groups);
  add_tuned_variants(variants, bench, name, groups);
  require_some(variants);
  return variants;
}

const Variant& likeliest(const std::vector<Variant>& variants) {
  const auto tuned = std::ranges::find_if(variants, &Variant::tuned);
  return tuned == variants.end() ? variants.front() : *tuned;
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
