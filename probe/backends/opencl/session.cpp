// Memory, launches and timing on an OpenCL device, with OpenCL 1.1 calls alone.
#include "probe/backends/opencl/session.hpp"

#include <algorithm>

#include "probe/backends/opencl/program.hpp"
#include "probe/backends/opencl/properties.hpp"
#include "schema/summary.hpp"
#include "schema/text.hpp"

namespace gpucensus::opencl {
namespace {

template <class Kind>
struct MemoryObject : Kind {
  explicit MemoryObject(Owned<cl_mem> memory) : handle(std::move(memory)) {}
  Owned<cl_mem> handle;
};

template <class Kind>
cl_mem handle_of(const Kind& object) {
  return static_cast<const MemoryObject<Kind>&>(object).handle.get();
}

// A buffer as host memory, for as long as this lives.
class Mapping {
 public:
  Mapping(const Functions& cl, cl_command_queue queue, cl_mem memory, cl_map_flags flags,
          std::size_t size_bytes)
      : cl_(cl), queue_(queue), memory_(memory) {
    cl_int code = CL_SUCCESS;
    void* start =
        cl.clEnqueueMapBuffer(queue, memory, CL_TRUE, flags, 0, size_bytes, 0, nullptr, nullptr, &code);
    if (code == CL_MAP_FAILURE) throw OutOfMemory("clEnqueueMapBuffer gave CL_MAP_FAILURE");
    require(code, "clEnqueueMapBuffer");
    bytes_ = {static_cast<std::byte*>(start), size_bytes};
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { cl_.clEnqueueUnmapMemObject(queue_, memory_, bytes_.data(), 0, nullptr, nullptr); }

  std::span<std::byte> bytes() const { return bytes_; }

 private:
  const Functions& cl_;
  cl_command_queue queue_;
  cl_mem memory_;
  std::span<std::byte> bytes_;
};

// OpenCL has no call for pinned memory; drivers pin a host-allocated buffer while it is mapped.
class OpenClPinned : public PinnedMemory {
 public:
  OpenClPinned(const Functions& cl, cl_command_queue queue, Owned<cl_mem> memory, std::size_t size_bytes)
      : memory_(std::move(memory)),
        mapping_(cl, queue, memory_.get(), CL_MAP_READ | CL_MAP_WRITE, size_bytes) {}
  std::span<std::byte> bytes() override { return mapping_.bytes(); }
  Buffer* device_view() override { return nullptr; }

 private:
  Owned<cl_mem> memory_;
  Mapping mapping_;
};

class OpenClSession : public Session {
 public:
  OpenClSession(const Functions& cl, DeviceHandle handle, const Device& device)
      : cl_(cl),
        id_(handle.id),
        device_(device),
        context_(nullptr, cl.clReleaseContext),
        queue_(nullptr, cl.clReleaseCommandQueue) {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                reinterpret_cast<cl_context_properties>(handle.platform), 0};
    cl_int code = CL_SUCCESS;
    context_.reset(cl.clCreateContext(properties, 1, &id_, nullptr, nullptr, &code));
    require(code, "clCreateContext");
    queue_.reset(cl.clCreateCommandQueue(context_.get(), id_, CL_QUEUE_PROFILING_ENABLE, &code));
    if (code != CL_SUCCESS) queue_.reset(cl.clCreateCommandQueue(context_.get(), id_, 0, &code));
    require(code, "clCreateCommandQueue");
  }

  Properties late_properties() override {
    Properties properties = query_image_formats(cl_, context_.get(), device_);
    Property& property = properties["CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"];
    try {
      const auto program = build({"empty", "__kernel void empty(__global int* out) { *out = 0; }", {}});
      const auto* kernel = static_cast<OpenClKernel*>(program->find_kernel("empty"));
      std::size_t multiple = 0;
      if (kernel != nullptr && cl_.clGetKernelWorkGroupInfo(
                                   kernel->handle.get(), id_, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                   sizeof multiple, &multiple, nullptr) == CL_SUCCESS) {
        property = std::uint64_t{multiple};
      }
    } catch (const Failure&) {
      property = {};
    }
    return properties;
  }

  std::unique_ptr<Program> build(const ProgramSource& source) override {
    try {
      return build_program(cl_, context_.get(), id_, source);
    } catch (const Failure& failure) {
      if (failure.status() == Status::compile_error && contains(failure.what(), "atomic_") &&
          !promises_atomics())
        throw Failure(Status::unsupported, "the device has no atomic functions");
      throw;
    }
  }

  std::unique_ptr<Buffer> allocate(std::size_t size_bytes) override {
    return std::make_unique<MemoryObject<Buffer>>(create_buffer(CL_MEM_READ_WRITE, size_bytes));
  }

  std::unique_ptr<PinnedMemory> allocate_pinned(std::size_t size_bytes) override {
    return std::make_unique<OpenClPinned>(cl_, queue_.get(), create_buffer(CL_MEM_ALLOC_HOST_PTR, size_bytes),
                                          size_bytes);
  }

  std::unique_ptr<Texture> make_texture(Extent size, const Buffer& texels) override {
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT32};
    cl_int code = CL_SUCCESS;
    Owned<cl_mem> image(
        cl_.clCreateImage2D(context_.get(), CL_MEM_READ_ONLY, &format, size.x, size.y, 0, nullptr, &code),
        cl_.clReleaseMemObject);
    if (code == CL_IMAGE_FORMAT_NOT_SUPPORTED)
      throw Failure(Status::unsupported, "no RGBA images of 32-bit integers");
    require_memory(code, "clCreateImage2D");
    const std::size_t origin[] = {0, 0, 0};
    const std::size_t region[] = {size.x, size.y, 1};
    require_memory(cl_.clEnqueueCopyBufferToImage(queue_.get(), handle_of(texels), image.get(), 0, origin,
                                                  region, 0, nullptr, nullptr),
                   "clEnqueueCopyBufferToImage");
    finish();
    return std::make_unique<MemoryObject<Texture>>(std::move(image));
  }

  void write(Buffer& to, std::size_t offset, std::span<const std::byte> from) override {
    require_memory(cl_.clEnqueueWriteBuffer(queue_.get(), handle_of(to), CL_TRUE, offset, from.size(),
                                            from.data(), 0, nullptr, nullptr),
                   "clEnqueueWriteBuffer");
    finish();  // a blocking write promises only that `from` may be used again
  }

  void read(const Buffer& from, std::size_t offset, std::span<std::byte> to) override {
    require(cl_.clEnqueueReadBuffer(queue_.get(), handle_of(from), CL_TRUE, offset, to.size(), to.data(), 0,
                                    nullptr, nullptr),
            "clEnqueueReadBuffer");
  }

  void copy(Buffer& buffer, std::size_t to_offset, std::size_t size_bytes) override {
    cl_mem memory = handle_of(buffer);
    require(
        cl_.clEnqueueCopyBuffer(queue_.get(), memory, memory, 0, to_offset, size_bytes, 0, nullptr, nullptr),
        "clEnqueueCopyBuffer");
  }

  bool map(Buffer& buffer, std::size_t size_bytes, Access access,
           const std::function<void(std::span<std::byte>)>& use) override {
    // From 1.2 on, a map for writing need not fetch the old contents first.
    const cl_map_flags write_flag = device_.version >= "1.2" ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_WRITE;
    use(Mapping(cl_, queue_.get(), handle_of(buffer), access == Access::read ? CL_MAP_READ : write_flag,
                size_bytes)
            .bytes());
    finish();
    return true;
  }

  void launch(Kernel& kernel, Extent groups, Extent group, Arguments arguments) override {
    auto& ours = static_cast<OpenClKernel&>(kernel);
    cl_kernel handle = ours.handle.get();
    cl_uint index = 0;
    for (const Argument& argument : arguments) {
      std::visit([&](auto value) { set_argument(handle, index++, value); }, argument);
    }
    const std::size_t global[] = {groups.x * group.x, groups.y * group.y};
    const std::size_t local[] = {group.x, group.y};
    cl_event event = nullptr;
    const cl_int code = cl_.clEnqueueNDRangeKernel(queue_.get(), handle, 2, nullptr, global, local, 0,
                                                   nullptr, recording_ ? &event : nullptr);
    if (code != CL_SUCCESS) fail_launch(code, ours, group);
    ours.largest_launched = std::max(ours.largest_launched, group.area());
    if (event != nullptr) events_.emplace_back(event, cl_.clReleaseEvent);
  }

  void finish() override { require(cl_.clFinish(queue_.get()), "clFinish"); }

  std::optional<Seconds> run_timed(int repeats, const std::function<void()>& step) override {
    events_.clear();
    for (int i = 0; i < repeats; ++i) {
      recording_ = i == 0 || i == repeats - 1;  // an event for every launch would slow the batch
      step();
    }
    recording_ = false;
    finish();
    if (events_.empty()) return std::nullopt;
    // If clFinish came back early, the host's timer would time the queueing alone.
    if (cl_event last = events_.back().get(); state_of(last) > CL_COMPLETE) cl_.clWaitForEvents(1, &last);
    // A launch that found no memory may tell only its event, and its output would pass for wrong.
    for (const Owned<cl_event>& event : events_) {
      if (const cl_int state = state_of(event.get()); state < 0) require(state, "a launch");
    }
    const auto start = timestamp(events_.front().get(), CL_PROFILING_COMMAND_START);
    const auto end = timestamp(events_.back().get(), CL_PROFILING_COMMAND_END);
    if (!start || !end || *end <= *start) return std::nullopt;
    return std::chrono::nanoseconds(*end - *start);
  }

 private:
  // The embedded profile of OpenCL 1 may leave them out.
  bool promises_atomics() const {
    return text_property(device_.properties, "CL_DEVICE_PROFILE") != "EMBEDDED_PROFILE" ||
           device_.version >= "2" ||
           (has_extension(device_, "cl_khr_global_int32_base_atomics") &&
            has_extension(device_, "cl_khr_local_int32_base_atomics"));
  }

  // Where memory is being claimed, this code too means that there is none.
  static void require_memory(cl_int code, const char* call) {
    if (code == CL_OUT_OF_RESOURCES) throw OutOfMemory(std::string(call) + " gave " + error_name(code));
    require(code, call);
  }

  // CL_OUT_OF_RESOURCES has three meanings: an earlier launch faulted, the group is too large, or memory is.
  void fail_launch(cl_int code, OpenClKernel& kernel, Extent group) {
    constexpr const char* kCall = "clEnqueueNDRangeKernel";
    finish();
    const bool may_be_group =
        code == CL_OUT_OF_RESOURCES ||
        (group.area() > 1 && (code == CL_INVALID_WORK_GROUP_SIZE || code == CL_INVALID_WORK_ITEM_SIZE));
    if (may_be_group && group.area() > kernel.largest_launched && group.area() <= kernel.limit) {
      kernel.limit = group.area() / 2;
      throw GroupRefused(std::string(kCall) + " gave " + error_name(code));
    }
    require_memory(code, kCall);
  }

  Owned<cl_mem> create_buffer(cl_mem_flags flags, std::size_t size_bytes) {
    cl_int code = CL_SUCCESS;
    Owned<cl_mem> memory(cl_.clCreateBuffer(context_.get(), flags, size_bytes, nullptr, &code),
                         cl_.clReleaseMemObject);
    require_memory(code, "clCreateBuffer");
    return memory;
  }

  template <class T>
  void set_argument(cl_kernel kernel, cl_uint index, T value) {
    if constexpr (std::is_pointer_v<T>) {
      cl_mem memory = handle_of(*value);
      require(cl_.clSetKernelArg(kernel, index, sizeof(cl_mem), static_cast<void*>(&memory)),
              "clSetKernelArg");
    } else {
      require(cl_.clSetKernelArg(kernel, index, sizeof value, &value), "clSetKernelArg");
    }
  }

  cl_int state_of(cl_event event) const {
    cl_int state = CL_COMPLETE;
    cl_.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    return state;
  }

  std::optional<cl_ulong> timestamp(cl_event event, cl_profiling_info which) const {
    cl_ulong nanoseconds = 0;
    if (cl_.clGetEventProfilingInfo(event, which, sizeof nanoseconds, &nanoseconds, nullptr) != CL_SUCCESS) {
      return std::nullopt;
    }
    return nanoseconds;
  }

  const Functions& cl_;
  cl_device_id id_;
  const Device& device_;
  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
  bool recording_ = false;
  std::vector<Owned<cl_event>> events_;
};

}  // namespace

std::unique_ptr<Session> open_session(const Functions& cl, DeviceHandle handle, const Device& device) {
  return std::make_unique<OpenClSession>(cl, handle, device);
}

}  // namespace gpucensus::opencl
