// Times our kernels, through CUDA and OpenCL, beside NPP and CUB. Usage: beside_nvidia [WIDTH HEIGHT]
// Each time is the median of 15 single launches by the device's timer, with L2 evicted before each.
#include <fmt/core.h>

#include <cmath>
#include <iostream>

#include "probe/measure/random.hpp"
#include "probe/workloads/filters/image_plan.hpp"
#include "probe/workloads/plans.hpp"
#include "tests/bench/kernels/peers.hpp"
#include "tests/kernels/open_device.hpp"

namespace gpucensus {
namespace {

constexpr const char* kFilters[] = {"erode3",    "erode5",     "median3", "median5",  "convolve5",
                                    "gaussian5", "bilateral5", "resize",  "histogram"};
constexpr const char* kOthers[] = {"harris", "radix_sort"};
constexpr std::size_t kKeys = std::size_t{1} << 26;

class Stopwatch {
 public:
  explicit Stopwatch(Workbench& bench)
      : bench_(bench), reading_(plan_read(bench)), eviction_(reading_.load(std::size_t{64} << 20)) {}

  double microseconds(const std::function<void()>& launch) {
    bench_.time(3, launch);
    std::vector<double> times(15);
    for (double& time : times) {
      // Reading 256 MiB leaves L2 clean, and the device busy while the host queues the launch.
      eviction_.launch(likeliest(reading_.variants));
      time = 1e6 * bench_.session().run_timed(1, launch).value().count();
    }
    return median(times);
  }

  double ours(const std::string& workload) {
    const Plan plan = plan_for(*find_workload(workload), bench_);
    Tuned tuned = tune(bench_, plan);
    if (!plan.load_image) tuned.problem = plan.load(kKeys);
    const double time = microseconds([&] { tuned.problem.launch(tuned.variant); });
    check(bench_, tuned.problem, tuned.variant);
    return time;
  }

 private:
  Workbench& bench_;
  Plan reading_;
  Problem eviction_;
};

struct Line {
  double cuda = NAN;
  double opencl = NAN;
  double npp = INFINITY;
  std::string routine;
  double other = NAN;  // CUB, or the device copy
};
using Lines = std::map<std::string, Line>;

void time_ours(Stopwatch& stopwatch, Lines& lines, double Line::* column) {
  for (const char* name : kFilters) lines[name].*column = stopwatch.ours(name);
  for (const char* name : kOthers) lines[name].*column = stopwatch.ours(name);
}

void time_peers(Stopwatch& stopwatch, Extent size, Lines& lines) {
  std::vector<Peer> peers =
      image_peers(noise_image(size).rows(size.y, size.x), static_cast<int>(size.x), static_cast<int>(size.y));
  peers.push_back(sort_peer(random_values<std::uint32_t>(1, std::uint64_t{1} << 32, kKeys)));
  for (const Peer& peer : peers) {
    Line& line = lines[peer.workload];
    const double time = stopwatch.microseconds(peer.launch);
    if (!peer.name.starts_with("npp")) {
      line.other = time;
    } else if (time < line.npp) {
      line.npp = time;
      line.routine = peer.name;
    }
  }
}

void print(Lines& lines) {
  fmt::print("{:11} {:>9} {:>9} {:>9} {:>9} {:>12}\n", "us", "CUDA", "OpenCL", "NPP", "NPP/CUDA",
             "CUDA/OpenCL");
  const auto print_line = [&](const char* name) {
    const Line& line = lines[name];
    fmt::print("{:11} {:9.1f} {:9.1f} {:9.1f} {:9.2f} {:12.2f}  {}\n", name, line.cuda, line.opencl, line.npp,
               line.npp / line.cuda, line.cuda / line.opencl, line.routine);
  };
  double over_npp = 1;
  double of_cuda = 1;
  for (const char* name : kFilters) {
    print_line(name);
    over_npp *= std::pow(lines[name].npp / lines[name].cuda, 1.0 / std::size(kFilters));
    of_cuda *= std::pow(lines[name].cuda / lines[name].opencl, 1.0 / std::size(kFilters));
  }
  fmt::print("{:41} {:9.2f} {:12.2f}\n", "geometric mean", over_npp, of_cuda);
  print_line("harris");
  const auto print_other = [&](const char* name, const char* peer, double time) {
    fmt::print("{}: {:.1f} us (OpenCL {:.1f}), {:.2f}x the rate of {} ({:.1f} us)\n", name, lines[name].cuda,
               lines[name].opencl, time / lines[name].cuda, peer, time);
  };
  print_other("erode3", "a device copy", lines["copy"].other);
  print_other("histogram", "CUB", lines["histogram"].other);
  print_other("radix_sort", "CUB on 2^26 keys", lines["radix_sort"].other);
}

void run(Extent size) {
  Lines lines;
  if (const std::optional<OpenDevice> opencl = open_device("opencl-gpu")) {
    Workbench bench = opencl->bench({.image_size = size});
    Stopwatch stopwatch(bench);
    time_ours(stopwatch, lines, &Line::opencl);
  }
  const std::optional<OpenDevice> cuda = open_device("cuda");
  if (!cuda) throw std::runtime_error("there is no CUDA device");
  Workbench bench = cuda->bench({.image_size = size});
  Stopwatch stopwatch(bench);
  time_ours(stopwatch, lines, &Line::cuda);
  time_peers(stopwatch, size, lines);
  fmt::print("{}, driver {}, {}x{}\n", cuda->device().name, cuda->device().driver, size.x, size.y);
  print(lines);
}

}  // namespace
}  // namespace gpucensus

int main(int count, char** words) {
  try {
    gpucensus::run(count == 3 ? gpucensus::Extent{std::stoul(words[1]), std::stoul(words[2])}
                              : gpucensus::Extent{16384, 8192});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
