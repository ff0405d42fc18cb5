// Copies a launch's memory into files, by commands in the program's own queue.
#pragma once

#include <filesystem>
#include <span>

#include "probe/layer/driver.hpp"
#include "probe/layer/record.hpp"

namespace gpucensus::layer {

// The driver reads straight into mapped files. So nothing has to wait for it, and a crash loses no launch
// that had ended.
class Snapshots {
 public:
  // `objects` has each argument's memory object, or null.
  Snapshots(cl_command_queue queue, const RecordedLaunch& launch, std::vector<cl_mem> objects);
  Snapshots(const Snapshots&) = delete;
  Snapshots& operator=(const Snapshots&) = delete;
  // Without `wait`, the files stay mapped until the process ends, since the driver may still write to them.
  ~Snapshots();

  // Whether a read after the kernel's end could touch memory that the program has freed by then.
  bool reads_host_memory() const;

  // Enqueues a read of each memory, and returns the events of all reads so far. Throws Unrecordable.
  std::vector<cl_event> take(const std::filesystem::path& folder, std::string (*file_name)(std::size_t),
                             std::span<const cl_event> after);

  // Returns whether every read succeeded.
  bool wait();

 private:
  void read(cl_mem object, const RecordedArgument& argument, char* to, std::span<const cl_event> after);

  cl_command_queue queue_;
  const RecordedLaunch& launch_;
  std::vector<cl_mem> objects_;
  std::vector<cl_event> reads_;
  std::vector<std::span<char>> mappings_;
};

}  // namespace gpucensus::layer
