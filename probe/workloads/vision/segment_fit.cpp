// segment_fit: straight lines through ragged edge segments.
#include "probe/workloads/vision/segment_fit.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "probe/measure/random.hpp"
#include "probe/workloads/plans.hpp"
#include "probe/workloads/vision/features.hpp"

namespace gpucensus {
namespace {

constexpr std::size_t kFewestPoints = 6;
constexpr double kBound = 1.2;
constexpr double kTolerance = 0.02;  // in pixels
constexpr std::size_t kLineFloats = 5;

struct Line {
  double x, y;              // its centre
  double along_x, along_y;  // its direction, of any length
  double end;               // the point that it ends before

  double distance(Point point) const {
    const double length = std::sqrt(along_x * along_x + along_y * along_y);
    return length == 0 ? 0 : std::abs(along_x * (point.y - y) - along_y * (point.x - x)) / length;
  }
};

struct Sums {
  double n = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;

  void add(double px, double py) {
    *this = {n + 1, x + px, y + py, xx + px * px, xy + px * py, yy + py * py};
  }

  Line line(std::size_t end) const {
    const double gap = (n * xx - x * x - n * yy + y * y) / 2;
    const double mixed = n * xy - x * y;
    const double root = std::sqrt(gap * gap + mixed * mixed);
    return {x / n, y / n, gap >= 0 ? gap + root : mixed, gap >= 0 ? mixed : root - gap,
            static_cast<double>(end)};
  }
};

// Rounding may put a point that is right on the bound on either side. There the reference follows `claimed`.
std::vector<Line> reference(const Segment& segment, const std::vector<Line>& claimed = {}) {
  std::vector<Line> lines;
  Sums sums;
  for (std::size_t i = 0; i < segment.size(); ++i) {
    if (sums.n >= kFewestPoints) {
      const Line line = sums.line(i);
      const double excess = line.distance(segment[i]) - kBound;
      const bool is_close = std::abs(excess) < kTolerance && lines.size() < claimed.size();
      if (is_close ? claimed[lines.size()].end == line.end : excess > 0) {
        lines.push_back(line);
        sums = {};
      }
    }
    sums.add(segment[i].x, segment[i].y);
  }
  if (!segment.empty()) lines.push_back(sums.line(segment.size()));
  return lines;
}

// Whether the lines end at the same points as the reference's, and lie where its lines do.
bool agree(const Segment& segment, const std::vector<Line>& claimed) {
  std::size_t first = 0;
  return std::ranges::equal(claimed, reference(segment, claimed), [&](const Line& got, const Line& wanted) {
    const auto end = static_cast<std::size_t>(wanted.end);
    const auto near = [](double a, double b) { return std::abs(a - b) <= kTolerance; };
    const auto passes = [&](Point point) { return near(got.distance(point), wanted.distance(point)); };
    return got.end == wanted.end && near(got.x, wanted.x) && near(got.y, wanted.y) &&
           passes(segment[std::exchange(first, end)]) && passes(segment[end - 1]);
  });
}

// Edges in a 512x512 image, which bend and turn corners. Most are tens of pixels long, and a few hundreds.
std::vector<Segment> edge_segments() {
  Random random(1);
  std::vector<Segment> segments(499);
  for (Segment& segment : segments) {
    const int length = random.below(12) == 0 ? random.between(100, 500) : random.between(10, 50);
    double x = random.between(0, 511);
    double y = random.between(0, 511);
    double heading = random.between(0, 628) / 100.0;
    const double bend = random.between(-10, 10) / 1000.0;
    for (int i = 0; i < length; ++i) {
      segment.push_back({static_cast<int>(x), static_cast<int>(y)});
      heading += random.below(40) == 0 ? random.between(-120, 120) / 100.0 : bend;
      const double step = std::max(std::abs(std::cos(heading)), std::abs(std::sin(heading)));
      x += std::cos(heading) / step;
      y += std::sin(heading) / step;
      if (std::min(x, y) < 0 || std::max(x, y) >= 512) break;
    }
  }
  return segments;
}

}  // namespace

Problem segment_problem(Workbench& bench, const std::vector<Segment>& segments, std::size_t images) {
  std::vector<std::uint32_t> words;
  std::vector<std::uint32_t> offsets{0};
  for (const Segment& segment : segments) {
    std::ranges::transform(segment, std::back_inserter(words), pack_point);
    offsets.push_back(u32(words.size()));
  }
  const std::size_t total = segments.size() * images;
  const DeviceArray<std::uint32_t> points(bench, words.size() * images, words);
  const DeviceArray<std::uint32_t> starts(bench, offsets);
  const DeviceArray<float> lines(bench, kLineFloats * (points.size() / kFewestPoints + total));
  const DeviceArray<std::uint32_t> counts(bench, total);
  const auto slot_of = [=](std::size_t index) {
    return (index / segments.size() * words.size() + offsets[index % segments.size()]) / kFewestPoints +
           index;
  };

  Problem problem{.work = static_cast<double>(points.size()),
                  .size = fmt::format("{} segments", total),
                  .outputs = {lines, counts},
                  .inputs = {points, starts}};
  problem.launch = [=, &bench](const Variant& variant) {
    launch_line(bench, variant, total,
                {points.buffer(), starts.buffer(), u32(segments.size()), u32(total), lines.buffer(),
                 counts.buffer()});
  };
  problem.verify = [=, &bench](const Variant&) {
    if (total == 0) return;
    for (const ElementRun run : runs_to_check(bench.settings(), total, 32)) {
      const std::size_t base = slot_of(run.first);
      const std::vector<std::uint32_t> found = counts.read(run);
      const std::vector<float> floats =
          lines.read({kLineFloats * base, kLineFloats * (slot_of(run.first + run.count) - base)});
      for (std::size_t index = run.first; index < run.first + run.count; ++index) {
        const std::size_t count = found[index - run.first];
        const bool fits = count <= slot_of(index + 1) - slot_of(index);
        std::vector<Line> claimed;
        for (std::size_t line = 0; fits && line < count; ++line) {
          const float* at = &floats[kLineFloats * (slot_of(index) - base + line)];
          claimed.push_back({at[0], at[1], at[2], at[3], at[4]});
        }
        if (!fits || !agree(segments[index % segments.size()], claimed)) {
          throw Failure(Status::wrong, fmt::format("the lines of segment {} are not the reference's", index));
        }
      }
    }
  };
  problem.time_reference = [=] {
    return time_each(total, [&](std::size_t index) { return reference(segments[index % segments.size()]); });
  };
  return problem;
}

Plan plan_segment_fit(Workbench& bench) {
  constexpr std::size_t kBytesPerImage = 128 << 10;  // at most, in any one array
  Plan plan{.variants = variants_of(bench, "segment_fit", {{{64}, {32}, {256}}, {16}}),
            .sizing = {1, bench.array_budget_bytes() / kBytesPerImage},
            .load = std::bind_front(segment_problem, std::ref(bench), edge_segments())};
  plan.load_job = std::bind_front(plan.load, 1);
  return plan;
}

}  // namespace gpucensus
