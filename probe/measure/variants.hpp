// The ways to run one workload on one device: each shape of its kernel with each group size worth trying.
#pragma once

#include <string>
#include <vector>

#include "probe/measure/workbench.hpp"

namespace gpucensus {

struct Variant {
  std::string form;  // its name without the group size
  Program* program = nullptr;
  Kernel* kernel = nullptr;
  Extent shape;  // what one item does, as the kernel file declares it
  Extent group;
  std::string metric;  // if set, the best rate of the variants with this name is reported under it
  std::string file;    // the kernel file, without its extension
  bool tuned = false;  // the workload can do without it

  std::string name() const;
};

// Group sizes to try, the likeliest first. A CPU gets one: it would compile the kernel anew for each.
struct GroupSizes {
  std::vector<Extent> gpu;
  Extent cpu;
};
inline const GroupSizes kLineGroups{{{256}, {128}, {64}}, {128}};
inline const GroupSizes kImageGroups{{{32, 4}, {256, 1}, {16, 4}}, {32, 1}};

// These three build NAME.cl. Groups that the device or the kernel does not allow are halved until it does.
//
// The plain shape is the file's first, and is built alone. If it does not build, the workload fails.
std::vector<Variant> plain_variants(Workbench& bench, const std::string& name, const GroupSizes& groups);
// Adds the other shapes, with `suffix` after each form. Those that fail to build, or take too long to, are
// left out and noted in the file's build record.
void add_tuned_variants(std::vector<Variant>& variants, Workbench& bench, const std::string& name,
                        const GroupSizes& groups, const std::string& define = {},
                        const std::string& suffix = {});
// The plain shape, then the tuned ones.
std::vector<Variant> variants_of(Workbench& bench, const std::string& name,
                                 const GroupSizes& groups = kLineGroups);

// The variant to use where a search is not worth its time.
const Variant& likeliest(const std::vector<Variant>& variants);

// Ends the workload as `skipped` if no variant is left.
void require_some(const std::vector<Variant>& variants);

// Another entry point of the variant's program, with the variant's group, halved if need be.
Variant sibling(const Variant& variant, const std::string& entry);

constexpr std::size_t divide_up(std::size_t count, std::size_t divisor) {
  return (count + divisor - 1) / divisor;
}
constexpr std::size_t round_up(std::size_t count, std::size_t step) { return divide_up(count, step) * step; }

// Both round up to whole groups, so kernels must test their bounds. In a line, ITEM is the item's number.
void launch_line(Workbench& bench, const Variant& variant, std::size_t items, Arguments arguments);
void launch_grid(Workbench& bench, const Variant& variant, Extent items, Arguments arguments);

// A size as a kernel argument.
constexpr std::uint32_t u32(std::size_t value) { return static_cast<std::uint32_t>(value); }

}  // namespace gpucensus
