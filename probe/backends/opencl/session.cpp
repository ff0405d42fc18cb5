// Transfers, launches and timing on an OpenCL device, with OpenCL 1.1 calls alone.
#include "probe/backends/opencl/session.hpp"

#include <algorithm>

#include "probe/backends/opencl/memory.hpp"
#include "probe/backends/opencl/program.hpp"
#include "probe/backends/opencl/properties.hpp"
#include "probe/backends/opencl/user_session.hpp"

namespace gpucensus::opencl {
namespace {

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
      empty_program_ = build({"empty", "__kernel void empty(__global int* out) { *out = 0; }", {}});
      const auto* kernel = static_cast<OpenClKernel*>(empty_program_->find_kernel("empty"));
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
    return build_program(target(), source);
  }

  std::unique_ptr<Program> load_binary(const std::string& binary) override {
    return load_program(target(), binary);
  }

  UserSession& user_session() override {
    if (!user_)
      user_ = open_user_session({target(), queue_.get(), std::bind_front(&OpenClSession::enqueue, this)});
    return *user_;
  }

  std::unique_ptr<Buffer> allocate(std::size_t size_bytes) override { return memory().allocate(size_bytes); }

  std::unique_ptr<PinnedMemory> allocate_pinned(std::size_t size_bytes) override {
    return memory().allocate_pinned(size_bytes);
  }

  std::unique_ptr<Texture> make_texture(Extent size, const Buffer& texels) override {
    std::unique_ptr<Texture> texture = memory().make_texture(size, texels);
    finish();
    return texture;
  }

  bool offers(ImageFormat format) override { return memory().offers(format); }

  std::unique_ptr<ColourImage> make_image(Extent size, ImageFormat format, const Buffer& texels) override {
    std::unique_ptr<ColourImage> image = memory().make_image(size, format, texels);
    finish();
    return image;
  }

  void write(Buffer& to, std::size_t offset, std::span<const std::byte> from) override {
    require_resources(cl_.clEnqueueWriteBuffer(queue_.get(), handle_of(to), CL_TRUE, offset, from.size(),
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
    cl_mem whole = handle_of(buffer);
    require(
        cl_.clEnqueueCopyBuffer(queue_.get(), whole, whole, 0, to_offset, size_bytes, 0, nullptr, nullptr),
        "clEnqueueCopyBuffer");
  }

  bool map(Buffer& buffer, std::size_t size_bytes, Access access,
           const std::function<void(std::span<std::byte>)>& use) override {
    // From 1.2 on, a map for writing need not fetch the old contents first.
    const cl_map_flags write_flag = device_.version >= "1.2" ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_WRITE;
    const bool mapped =
        memory().map(buffer, size_bytes, access == Access::read ? CL_MAP_READ : write_flag, use);
    finish();
    return mapped;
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
    const cl_int code = enqueue(handle, 2, nullptr, global, local);
    if (code != CL_SUCCESS) fail_launch(code, ours, group);
    ours.largest_launched = std::max(ours.largest_launched, group.area());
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
    // Only the event may show that a launch found no memory. Without this its output would be called wrong.
    for (const Owned<cl_event>& event : events_) {
      if (const cl_int state = state_of(event.get()); state < 0) require(state, "a launch");
    }
    const auto start = timestamp(events_.front().get(), CL_PROFILING_COMMAND_START);
    const auto end = timestamp(events_.back().get(), CL_PROFILING_COMMAND_END);
    if (!start || !end || *end <= *start) return std::nullopt;
    return std::chrono::nanoseconds(*end - *start);
  }

 private:
  BuildTarget target() const { return {cl_, context_.get(), id_, device_}; }
  MemoryContext memory() const { return {cl_, context_.get(), queue_.get()}; }

  cl_int enqueue(cl_kernel kernel, cl_uint sides, const std::size_t* offset, const std::size_t* global,
                 const std::size_t* local) {
    cl_event event = nullptr;
    const cl_int code = cl_.clEnqueueNDRangeKernel(queue_.get(), kernel, sides, offset, global, local, 0,
                                                   nullptr, recording_ ? &event : nullptr);
    if (code == CL_SUCCESS && event != nullptr) events_.emplace_back(event, cl_.clReleaseEvent);
    return code;
  }

  // CL_OUT_OF_RESOURCES can mean that an earlier launch faulted, that the group is too large, or that memory
  // ran out.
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
    require_resources(code, kCall);
  }

  template <class T>
  void set_argument(cl_kernel kernel, cl_uint index, T value) {
    if constexpr (std::is_pointer_v<T>) {
      cl_mem object = handle_of(*value);
      require(cl_.clSetKernelArg(kernel, index, sizeof(cl_mem), static_cast<void*>(&object)),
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
  // Kept, so that a driver that crashes on releasing a program still gives its late properties.
  std::unique_ptr<Program> empty_program_;
  std::unique_ptr<UserSession> user_;
  bool recording_ = false;
  std::vector<Owned<cl_event>> events_;
};

}  // namespace

std::unique_ptr<Session> open_session(const Functions& cl, DeviceHandle handle, const Device& device) {
  return std::make_unique<OpenClSession>(cl, handle, device);
}

}  // namespace gpucensus::opencl
