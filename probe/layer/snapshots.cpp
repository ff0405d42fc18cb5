// Maps the files, and enqueues the reads.
#include "probe/layer/snapshots.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace gpucensus::layer {
namespace {

// The space is reserved first, because a write to a mapping on a full disk would kill the program.
std::span<char> map_new_file(const std::filesystem::path& path, std::size_t size_bytes) {
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  void* start = MAP_FAILED;
  if (file >= 0 && posix_fallocate(file, 0, static_cast<off_t>(size_bytes)) == 0)
    start = mmap(nullptr, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (file >= 0) close(file);
  if (start == MAP_FAILED) throw Unrecordable("its memory could not be saved; is the disk full?");
  return {static_cast<char*>(start), size_bytes};
}

bool has_flag(cl_mem object, cl_mem_flags flags) {
  return (query<cl_mem_flags>(next.clGetMemObjectInfo, object, CL_MEM_FLAGS) & flags) != 0;
}

}  // namespace

Snapshots::Snapshots(cl_command_queue queue, const RecordedLaunch& launch, std::vector<cl_mem> objects)
    : queue_(queue), launch_(launch), objects_(std::move(objects)) {}

Snapshots::~Snapshots() { std::ranges::for_each(reads_, next.clReleaseEvent); }

bool Snapshots::reads_host_memory() const {
  return std::ranges::any_of(
      objects_, [](cl_mem object) { return object != nullptr && has_flag(object, CL_MEM_USE_HOST_PTR); });
}

std::vector<cl_event> Snapshots::take(const std::filesystem::path& folder,
                                      std::string (*file_name)(std::size_t),
                                      std::span<const cl_event> after) {
  const std::size_t first = mappings_.size();
  for (std::size_t i = 0; i < launch_.memories.size(); ++i)
    mappings_.push_back(map_new_file(folder / file_name(i), launch_.memories[i].size_bytes));
  for (std::size_t i = 0; i < objects_.size(); ++i) {
    const RecordedArgument& argument = launch_.args[i];
    if (objects_[i] != nullptr)
      read(objects_[i], argument, mappings_[first + argument.memory].data() + argument.offset, after);
  }
  return reads_;
}

void Snapshots::read(cl_mem object, const RecordedArgument& argument, char* to,
                     std::span<const cl_event> after) {
  static constexpr char kPurpose[] = "read its memory";
  const RecordedMemory& memory = launch_.memories[argument.memory];
  const std::size_t size = argument.size_bytes;
  const std::size_t origin[3] = {};
  std::size_t region[3] = {1, 1, 1};
  std::ranges::copy(memory.image.size, region);
  const auto count = static_cast<cl_uint>(after.size());
  const cl_event* list = after.empty() ? nullptr : after.data();

  cl_event done = nullptr;
  if (!has_flag(object, CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) {
    require(
        memory.is_image()
            ? next.clEnqueueReadImage(queue_, object, CL_FALSE, origin, region, 0, 0, to, count, list, &done)
            : next.clEnqueueReadBuffer(queue_, object, CL_FALSE, 0, size, to, count, list, &done),
        kPurpose);
    reads_.push_back(done);
    return;
  }

  // The host may not read this object, but it may read a copy.
  cl_int code = CL_SUCCESS;
  const auto context = query<cl_context>(next.clGetMemObjectInfo, object, CL_MEM_CONTEXT);
  const std::unique_ptr<_cl_mem, cl_int (*)(cl_mem)> copy(
      next.clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, &code), next.clReleaseMemObject);
  require(code, kPurpose);
  cl_event copied = nullptr;
  require(memory.is_image()
              ? next.clEnqueueCopyImageToBuffer(queue_, object, copy.get(), origin, region, 0, count, list,
                                                &copied)
              : next.clEnqueueCopyBuffer(queue_, object, copy.get(), 0, 0, size, count, list, &copied),
          kPurpose);
  reads_.push_back(copied);
  require(next.clEnqueueReadBuffer(queue_, copy.get(), CL_FALSE, 0, size, to, 1, &copied, &done), kPurpose);
  reads_.push_back(done);
}

bool Snapshots::wait() {
  const auto failures = std::ranges::count_if(
      reads_, [](cl_event read) { return next.clWaitForEvents(1, &read) != CL_SUCCESS; });
  if (failures != 0) return false;
  for (const std::span<char> mapping : mappings_) munmap(mapping.data(), mapping.size());
  mappings_.clear();
  return true;
}

}  // namespace gpucensus::layer
