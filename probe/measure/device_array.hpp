// Arrays on the device, and how to fill them, poison them and compare them with a reference.
#pragma once

#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "probe/measure/workbench.hpp"

namespace gpucensus {

// Outputs are filled with this before a launch, so that a launch that skips work is found out.
inline constexpr std::byte kPoison{0xA5};

// A stretch of elements.
struct ElementRun {
  std::size_t first;
  std::size_t count;
};

// The parts of an output to compare: all of a small one, or runs that are spread over a large one and include
// both its ends.
// Where an element costs `cost` times the usual to check, fewer are taken.
std::vector<ElementRun> runs_to_check(const Settings& settings, std::size_t count, std::size_t cost = 1);

// Ends the workload as `wrong`.
[[noreturn]] void fail_wrong(const std::string& where, double got, double expected);

class DeviceBytes {
 public:
  DeviceBytes(Workbench& bench, std::size_t size_bytes)
      : bench_(&bench), buffer_(bench.buffers().acquire(size_bytes)), size_bytes_(size_bytes) {}

  Buffer* buffer() const { return buffer_.get(); }
  std::size_t size_bytes() const { return size_bytes_; }

  // Uploads one period and repeats it on the device, so that a gigabyte of input costs a millisecond.
  void fill_bytes(std::span<const std::byte> period) const;
  void poison() const;

 protected:
  Workbench& bench() const { return *bench_; }

 private:
  Workbench* bench_;
  std::shared_ptr<Buffer> buffer_;
  std::size_t size_bytes_;
};

template <class T>
class DeviceArray : public DeviceBytes {
 public:
  DeviceArray(Workbench& bench, std::size_t count) : DeviceBytes(bench, count * sizeof(T)) {}
  DeviceArray(Workbench& bench, std::size_t count, const std::vector<T>& period) : DeviceArray(bench, count) {
    fill(period);
  }
  DeviceArray(Workbench& bench, const std::vector<T>& values) : DeviceArray(bench, values.size(), values) {}

  std::size_t size() const { return size_bytes() / sizeof(T); }

  void fill(const std::vector<T>& period) const { fill_bytes(std::as_bytes(std::span(period))); }

  std::vector<T> read(ElementRun run) const {
    std::vector<T> values(run.count);
    if (run.count != 0) {
      bench().session().read(*buffer(), run.first * sizeof(T), std::as_writable_bytes(std::span(values)));
    }
    return values;
  }

  // Throws unless element i is exactly `expected(i)`, for the first `count` elements.
  void expect(std::size_t count, const std::function<T(std::size_t)>& expected, std::size_t cost = 1) const {
    for (const ElementRun run : runs_to_check(bench().settings(), count, cost)) {
      const std::vector<T> values = read(run);
      for (std::size_t i = 0; i < run.count; ++i) {
        if (const T wanted = expected(run.first + i); values[i] != wanted) {
          fail_wrong("element " + std::to_string(run.first + i) + " of " + std::to_string(count),
                     static_cast<double>(values[i]), static_cast<double>(wanted));
        }
      }
    }
  }

  // The same where `expected(i)` gives record i, an array of elements.
  template <class Reference>
  void expect_records(std::size_t count, const Reference& expected) const {
    decltype(expected(0)) record{};
    std::size_t held = count;
    expect(count * record.size(), [&](std::size_t i) {
      if (i / record.size() != held) record = expected(held = i / record.size());
      return record[i % record.size()];
    });
  }
};

}  // namespace gpucensus
