// The user's own kernels on an OpenCL device.
#pragma once

#include "probe/backends/opencl/memory.hpp"
#include "probe/backends/opencl/program.hpp"
#include "probe/backends/user_session.hpp"

namespace gpucensus::opencl {

// The parts of an open session that the user's kernels share with the built-in ones.
struct UserContext {
  BuildTarget target;
  cl_command_queue queue;
  // Queues a launch so that the session can time it, and gives the driver's code.
  std::function<cl_int(cl_kernel, cl_uint sides, const std::size_t* offset, const std::size_t* global,
                       const std::size_t* local)>
      enqueue;

  bool has_opencl_1_2() const { return target.device.version >= "1.2"; }
};

std::unique_ptr<UserSession> open_user_session(const UserContext& context);

std::unique_ptr<UserLaunch> prepare_launch(const UserContext& context, Owned<cl_kernel> kernel,
                                           const LaunchRange& range,
                                           const std::vector<UserArgument>& arguments);

struct OpenClUserImage : UserImage {
  explicit OpenClUserImage(Owned<cl_mem> image) : handle(std::move(image)) {}
  Owned<cl_mem> handle;
};

}  // namespace gpucensus::opencl
