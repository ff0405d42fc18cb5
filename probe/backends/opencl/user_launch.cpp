// Sets the arguments of a user's OpenCL kernel, and tells why a launch of it is refused.
#include <fmt/format.h>

#include <array>
#include <numeric>

#include "probe/backends/limits.hpp"
#include "probe/backends/opencl/user_session.hpp"

namespace gpucensus::opencl {
namespace {

class OpenClUserLaunch : public UserLaunch {
 public:
  OpenClUserLaunch(const UserContext& context, Owned<cl_kernel> kernel, LaunchRange range,
                   const std::vector<UserArgument>& arguments)
      : context_(context), cl_(context.target.cl), kernel_(std::move(kernel)), range_(std::move(range)) {
    apply_required_group();
    for (cl_uint index = 0; index < arguments.size(); ++index) {
      const cl_int code =
          std::visit([&](const auto& argument) { return set(index, argument); }, arguments[index]);
      if (code == CL_INVALID_ARG_SIZE || code == CL_INVALID_ARG_VALUE || code == CL_INVALID_MEM_OBJECT ||
          code == CL_INVALID_SAMPLER) {
        throw UserMistake(
            fmt::format("args[{}]: it does not fit the kernel's parameter (clSetKernelArg gave {})", index,
                        error_name(code)));
      }
      require_resources(code, "clSetKernelArg");
    }
    // Some drivers crash on such a launch, where they should refuse it.
    const std::uint64_t local_bytes = limits_of(context.target.device).local_bytes;
    if (local_bytes != 0 && group_info<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE) > local_bytes)
      throw Failure(Status::unsupported, "the kernel takes more local memory than the device has");
  }

  void enqueue() override {
    const auto or_null = [](const std::vector<std::size_t>& sides) {
      return sides.empty() ? nullptr : sides.data();
    };
    const cl_int code = context_.enqueue(kernel_.get(), static_cast<cl_uint>(range_.global.size()),
                                         or_null(range_.offset), range_.global.data(), or_null(range_.local));
    if (code == CL_SUCCESS) return;
    require(cl_.clFinish(context_.queue), "clFinish");  // an earlier launch may have faulted
    const double items = std::accumulate(range_.local.begin(), range_.local.end(), 1.0, std::multiplies<>());
    if (code == CL_INVALID_WORK_GROUP_SIZE || code == CL_INVALID_WORK_ITEM_SIZE ||
        code == CL_INVALID_GLOBAL_WORK_SIZE ||
        (code == CL_OUT_OF_RESOURCES &&
         items > static_cast<double>(group_info<std::size_t>(CL_KERNEL_WORK_GROUP_SIZE)))) {
      throw Failure(Status::unsupported,
                    "the device refuses the launch's sizes: clEnqueueNDRangeKernel gave " + error_name(code));
    }
    require_resources(code, "clEnqueueNDRangeKernel");
  }

 private:
  template <class T>
  T group_info(cl_kernel_work_group_info what) const {
    T answer{};
    cl_.clGetKernelWorkGroupInfo(kernel_.get(), context_.target.id, what, sizeof answer, &answer, nullptr);
    return answer;
  }

  void apply_required_group() {
    const auto sides = group_info<std::array<std::size_t, 3>>(CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    if (sides[0] == 0) return;
    const std::vector<std::size_t> required(sides.begin(), sides.begin() + std::ssize(range_.global));
    if (!range_.local.empty() && range_.local != required)
      throw UserMistake(fmt::format("local: the kernel requires [{}]", fmt::join(required, ", ")));
    range_.local = required;
  }

  template <class Handle>
  cl_int set_handle(cl_uint index, Handle handle) {
    return cl_.clSetKernelArg(kernel_.get(), index, sizeof(Handle), static_cast<const void*>(&handle));
  }

  // OpenCL allows one object as two arguments, but leaves writes to two that overlap undefined.
  cl_int set(cl_uint index, const BufferPart& part) {
    for (const auto& [known, memory] : parts_) {
      if (known == part) return set_handle(index, memory.get());
    }
    const cl_buffer_region region{part.offset, part.size_bytes};
    cl_int code = CL_SUCCESS;
    Owned<cl_mem> memory(cl_.clCreateSubBuffer(handle_of(*part.buffer), CL_MEM_READ_WRITE,
                                               CL_BUFFER_CREATE_TYPE_REGION, &region, &code),
                         cl_.clReleaseMemObject);
    if (code == CL_MISALIGNED_SUB_BUFFER_OFFSET)
      throw Failure(Status::unsupported, "a window is not aligned as the device requires");
    require_resources(code, "clCreateSubBuffer");
    return set_handle(index, parts_.emplace_back(part, std::move(memory)).second.get());
  }

  cl_int set(cl_uint index, const Sampler& sampler) {
    cl_int code = CL_SUCCESS;
    samplers_.emplace_back(
        cl_.clCreateSampler(context_.target.context, sampler.normalized ? CL_TRUE : CL_FALSE,
                            CL_ADDRESS_NONE + static_cast<cl_addressing_mode>(sampler.addressing),
                            sampler.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &code),
        cl_.clReleaseSampler);
    require_resources(code, "clCreateSampler");
    return set_handle(index, samplers_.back().get());
  }

  cl_int set(cl_uint index, const UserImage* image) {
    return set_handle(index, static_cast<const OpenClUserImage*>(image)->handle.get());
  }
  cl_int set(cl_uint index, NullPointer) { return set_handle(index, cl_mem{}); }
  cl_int set(cl_uint index, const std::string& bytes) {
    return cl_.clSetKernelArg(kernel_.get(), index, bytes.size(), bytes.data());
  }
  cl_int set(cl_uint index, LocalMemory local) {
    return cl_.clSetKernelArg(kernel_.get(), index, local.size_bytes, nullptr);
  }

  const UserContext& context_;
  const Functions& cl_;
  std::vector<std::pair<BufferPart, Owned<cl_mem>>> parts_;
  std::vector<Owned<cl_sampler>> samplers_;
  Owned<cl_kernel> kernel_;
  LaunchRange range_;
};

}  // namespace

std::unique_ptr<UserLaunch> prepare_launch(const UserContext& context, Owned<cl_kernel> kernel,
                                           const LaunchRange& range,
                                           const std::vector<UserArgument>& arguments) {
  return std::make_unique<OpenClUserLaunch>(context, std::move(kernel), range, arguments);
}

}  // namespace gpucensus::opencl
