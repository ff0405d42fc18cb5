// Builds the user's OpenCL programs, asks for their kernels' parameters, and makes their images.
#include "probe/backends/opencl/user_session.hpp"

#include <fmt/format.h>

#include <array>

#include "probe/backends/driver_text.hpp"
#include "probe/backends/phase.hpp"

namespace gpucensus::opencl {
namespace {

class OpenClUserProgram : public UserProgram {
 public:
  OpenClUserProgram(const UserContext& context, const UserSource& source)
      : context_(context), cl_(context.target.cl), program_(create_program(context.target, source.text)) {
    std::string options = fmt::format("{}", fmt::join(source.options, " "));
    if (context.has_opencl_1_2()) options += " -cl-kernel-arg-info";
    const cl_int code =
        cl_.clBuildProgram(program_.get(), 1, &context.target.id, options.c_str(), nullptr, nullptr);
    if (code == CL_SUCCESS) return;
    const std::string log = build_log(context.target, program_.get());
    // Drivers need not know each other's options.
    if (code == CL_INVALID_BUILD_OPTIONS)
      throw LoggedFailure(Status::unsupported, "the driver refuses the test's options", log);
    if (code == CL_BUILD_PROGRAM_FAILURE && !tells_of_no_memory(log))
      throw LoggedFailure(Status::compile_error, "clBuildProgram gave " + error_name(code), log);
    fail_build(code, log);
  }

  std::optional<std::vector<Parameter>> parameters(const std::string& name) override {
    const Owned<cl_kernel> kernel = create_kernel(cl_, program_.get(), name);
    if (!kernel) return std::nullopt;
    cl_uint count = 0;
    require(cl_.clGetKernelInfo(kernel.get(), CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr),
            "clGetKernelInfo");
    std::vector<Parameter> list(count);
    if (!context_.has_opencl_1_2() || cl_.clGetKernelArgInfo == nullptr) return list;
    for (cl_uint index = 0; index < count; ++index) list[index] = parameter(kernel.get(), index);
    return list;
  }

  std::unique_ptr<UserLaunch> prepare(const std::string& name, const LaunchRange& range,
                                      const std::vector<UserArgument>& arguments) override {
    return prepare_launch(context_, create_kernel(cl_, program_.get(), name), range, arguments);
  }

 private:
  Parameter parameter(cl_kernel kernel, cl_uint index) const {
    using Kind = Parameter::Kind;
    const auto query = [&](cl_kernel_arg_info what, auto& answer) {
      return cl_.clGetKernelArgInfo(kernel, index, what, sizeof answer, &answer, nullptr) == CL_SUCCESS;
    };
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    std::array<char, 256> name{};
    if (!query(CL_KERNEL_ARG_ADDRESS_QUALIFIER, space) || !query(CL_KERNEL_ARG_TYPE_NAME, name)) return {};
    query(CL_KERNEL_ARG_ACCESS_QUALIFIER, access);
    const std::string type = driver_text({name.data(), name.size()}, name.size());
    if (type == "sampler_t") return {Kind::sampler, type};
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) return {Kind::local_memory, type};
    if (type.ends_with('*')) return {Kind::buffer, type};
    if (access != CL_KERNEL_ARG_ACCESS_NONE || (type.starts_with("image") && type.ends_with("_t")))
      return {Kind::image, type};
    return {space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? Kind::value : Kind::buffer, type};
  }

  const UserContext& context_;
  const Functions& cl_;
  Owned<cl_program> program_;
};

class FilledImage : public OpenClUserImage {
 public:
  FilledImage(const UserContext& context, Owned<cl_mem> image, const ImageLayout& layout)
      : OpenClUserImage(std::move(image)), context_(context) {
    std::ranges::copy(layout.size, region_.begin());
  }

  void fill(const Buffer& texels) override {
    require_resources(
        context_.target.cl.clEnqueueCopyBufferToImage(context_.queue, handle_of(texels), handle.get(), 0,
                                                      origin_.data(), region_.data(), 0, nullptr, nullptr),
        "clEnqueueCopyBufferToImage");
  }

  void read(std::span<std::byte> to) override {
    require_resources(
        context_.target.cl.clEnqueueReadImage(context_.queue, handle.get(), CL_TRUE, origin_.data(),
                                              region_.data(), 0, 0, to.data(), 0, nullptr, nullptr),
        "clEnqueueReadImage");
  }

 private:
  const UserContext& context_;
  std::array<std::size_t, 3> origin_{};
  std::array<std::size_t, 3> region_{1, 1, 1};
};

class OpenClUserSession : public UserSession {
 public:
  explicit OpenClUserSession(const UserContext& context) : context_(context), cl_(context.target.cl) {}

  std::unique_ptr<UserProgram> build(const UserSource& source) override {
    const PhaseScope building(Phase::building);
    return std::make_unique<OpenClUserProgram>(context_, source);
  }

  // Drivers offer more formats for reading or for writing than for both.
  std::unique_ptr<UserImage> make_image(const ImageLayout& layout, bool is_written) override {
    cl_int code = CL_SUCCESS;
    Owned<cl_mem> image(create(layout, CL_MEM_READ_WRITE, code), cl_.clReleaseMemObject);
    if (!image) image.reset(create(layout, is_written ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY, code));
    if (code == CL_IMAGE_FORMAT_NOT_SUPPORTED || code == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR ||
        code == CL_INVALID_IMAGE_SIZE || code == CL_INVALID_OPERATION) {
      throw Failure(Status::unsupported,
                    "the device has no such image: clCreateImage gave " + error_name(code));
    }
    require_resources(code, "clCreateImage");
    return std::make_unique<FilledImage>(context_, std::move(image), layout);
  }

  void copy(const Buffer& from, const BufferPart& to) override {
    require_resources(cl_.clEnqueueCopyBuffer(context_.queue, handle_of(from), handle_of(*to.buffer), 0,
                                              to.offset, to.size_bytes, 0, nullptr, nullptr),
                      "clEnqueueCopyBuffer");
  }

 private:
  cl_mem create(const ImageLayout& layout, cl_mem_flags flags, cl_int& code) const {
    const cl_image_format format{layout.order, layout.channel};
    const std::vector<std::size_t>& size = layout.size;
    if (layout.type == CL_MEM_OBJECT_IMAGE2D)
      return cl_.clCreateImage2D(context_.target.context, flags, &format, size[0], size[1], 0, nullptr,
                                 &code);
    if (!context_.has_opencl_1_2() || cl_.clCreateImage == nullptr)
      throw Failure(Status::unsupported, "images that are not 2D take OpenCL 1.2");
    cl_image_desc shape{.image_type = layout.type, .image_width = size[0]};
    if (size.size() == 3) shape.image_height = size[1];
    if (size.size() > 1)
      (layout.type == CL_MEM_OBJECT_IMAGE3D ? shape.image_depth : shape.image_array_size) = size.back();
    return cl_.clCreateImage(context_.target.context, flags, &format, &shape, nullptr, &code);
  }

  UserContext context_;
  const Functions& cl_;
};

}  // namespace

std::unique_ptr<UserSession> open_user_session(const UserContext& context) {
  return std::make_unique<OpenClUserSession>(context);
}

}  // namespace gpucensus::opencl
