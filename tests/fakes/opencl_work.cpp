// The fake OpenCL library's faults in compiling, allocating, launching and timing. Steps: build, launch.
//   build_ms, message     a build takes this much longer, and has this log
//   replace, with         the compiler misreads the one text as the other
//   forbidden             it refuses a program that uses one of these names
//   embedded              it compiles OpenCL C 1.1, without 64-bit integers
//   kernel_group          the group limit that a kernel admits to and holds to
//   launch_group, refusal a lower limit that shows only at a launch, and the error code for it
//   allocation            larger buffers are refused
//   late_allocation       larger buffers fail when first used
//   launch_allocation     larger buffers fail a launch with CL_OUT_OF_RESOURCES
//   silent_allocation     larger buffers fail a launch, which only its event tells
//   work=none, work=half  launches succeed without doing all their work; work=N stops after N launches
//   idle_with             launches do nothing once this file exists
//   slowdown              launches take this many times as long
//   launch_ms             launches take this much longer
//   hot_with              and ten times that once this file exists
//   wake_ms, wake_jitter  clFinish and clWaitForEvents return this late, give or take this share of it
//   early_finish          clFinish does not wait
//   timer                 the events' clock runs at this many times the true rate
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <map>
#include <random>
#include <set>
#include <thread>

#include "tests/fakes/faults.hpp"
#include "tests/fakes/pocl.hpp"

using fake::fault;
using fake::fault_number;
using fake::pocl;

namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

std::map<void*, std::string> sources;  // of programs and of their kernels, then options and name
std::map<void*, size_t> buffer_sizes;
std::map<cl_kernel, std::map<cl_uint, void*>> arguments;
std::set<cl_event> failed_events;

bool exceeds(size_t amount, const std::string& limit) {
  return fault(limit) && static_cast<double>(amount) > fault_number(limit);
}

bool exists(const std::string& key) { return fault(key) && access(fault(key)->c_str(), F_OK) == 0; }

cl_ulong timestamp(cl_event event, cl_profiling_info which) {
  cl_ulong nanoseconds = 0;
  pocl().clGetEventProfilingInfo(event, which, sizeof nanoseconds, &nanoseconds, nullptr);
  return nanoseconds;
}

void dawdle(cl_event launch, std::clock_t enqueued) {
  if (!fault("slowdown") && !fault("launch_ms")) return;
  pocl().clWaitForEvents(1, &launch);
  // On a busy machine the processor time is the less: waiting for a core is not to be multiplied.
  const Milliseconds work = std::min<Milliseconds>(
      std::chrono::nanoseconds(timestamp(launch, CL_PROFILING_COMMAND_END) -
                               timestamp(launch, CL_PROFILING_COMMAND_START)),
      Milliseconds(1e3 * static_cast<double>(std::clock() - enqueued) / CLOCKS_PER_SEC));
  const Milliseconds delay(fault_number("launch_ms").value_or(0) * (exists("hot_with") ? 10 : 1));
  std::this_thread::sleep_for((fault_number("slowdown").value_or(1) - 1) * work + delay);
}

// A phone's driver sleeps while it waits, and wakes some time after the work is done.
cl_int wake_late(cl_int code) {
  static std::minstd_rand random;
  const double jitter = fault_number("wake_jitter").value_or(0);
  const double share = 1 + std::uniform_real_distribution(-jitter, jitter)(random);
  std::this_thread::sleep_for(Milliseconds(share * fault_number("wake_ms").value_or(0)));
  return code;
}

}  // namespace

cl_program clCreateProgramWithSource(cl_context context, cl_uint, const char** texts, const size_t*,
                                     cl_int* code) {
  std::string source = texts[0];
  if (const auto wrong = fault("replace"); wrong && source.find(*wrong) != std::string::npos) {
    source.replace(source.find(*wrong), wrong->size(), fault("with").value());
  }
  if (const auto names = fault("forbidden")) source.insert(0, "#pragma GCC poison " + *names + '\n');
  if (fault("embedded")) source.insert(0, "#define long no_64_bits\n#define ulong no_64_bits\n");
  const char* text = source.c_str();
  cl_program program = pocl().clCreateProgramWithSource(context, 1, &text, nullptr, code);
  sources[program] = source;
  return program;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void (*)(cl_program, void*), void*) {
  if (const cl_int code = fake::reach("build", sources[program])) return code;
  std::this_thread::sleep_for(Milliseconds(fault_number("build_ms").value_or(0)));
  const std::string all = options + std::string(fault("embedded") ? " -cl-std=CL1.1" : "");
  sources[program] += all;
  return pocl().clBuildProgram(program, count, devices, all.c_str(), nullptr, nullptr);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info query,
                             size_t room, void* to, size_t* needed) {
  if (const auto log = fault("message")) return fake::answer(log->c_str(), log->size() + 1, room, to, needed);
  return pocl().clGetProgramBuildInfo(program, device, query, room, to, needed);
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* code) {
  cl_kernel kernel = pocl().clCreateKernel(program, name, code);
  sources[kernel] = sources[program] + " kernel " + name;
  arguments[kernel].clear();
  return kernel;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info query,
                                size_t room, void* to, size_t* needed) {
  const auto limit = static_cast<size_t>(fault_number("kernel_group").value_or(0));
  if (query == CL_KERNEL_WORK_GROUP_SIZE && limit != 0)
    return fake::answer(&limit, sizeof limit, room, to, needed);
  return pocl().clGetKernelWorkGroupInfo(kernel, device, query, room, to, needed);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* code) {
  *code = CL_INVALID_BUFFER_SIZE;
  if (exceeds(size, "allocation")) return nullptr;
  cl_mem buffer = pocl().clCreateBuffer(context, flags, size, host, code);
  buffer_sizes[buffer] = size;
  return buffer;
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                            const void* from, cl_uint, const cl_event*, cl_event* event) {
  if (exceeds(buffer_sizes[buffer], "late_allocation")) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return pocl().clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, from, 0, nullptr, event);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  if (size == sizeof(cl_mem)) arguments[kernel][index] = *static_cast<void* const*>(value);
  return pocl().clSetKernelArg(kernel, index, size, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint sides, const size_t* offset,
                              const size_t* global, const size_t* local, cl_uint, const cl_event*,
                              cl_event* event) {
  static size_t launches = 0;
  if (const cl_int code = fake::reach("launch", sources[kernel])) return code;
  if (exceeds(local[0] * local[1], "kernel_group") || exceeds(local[0] * local[1], "launch_group")) {
    return static_cast<cl_int>(fault_number("refusal").value_or(CL_INVALID_WORK_GROUP_SIZE));
  }
  const auto takes_more_than = [&](const std::string& limit) {
    return std::ranges::any_of(arguments[kernel],
                               [&](auto one) { return exceeds(buffer_sizes[one.second], limit); });
  };
  if (takes_more_than("late_allocation")) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  if (takes_more_than("launch_allocation")) return CL_OUT_OF_RESOURCES;
  const bool fails = takes_more_than("silent_allocation");

  size_t items[] = {global[0], global[1]};
  if (fault("work") == "half") {
    const int side = global[1] > local[1] ? 1 : 0;
    items[side] = global[side] / local[side] / 2 * local[side];
  }
  const bool idles = fails || items[0] == 0 || fault("work") == "none" || exists("idle_with") ||
                     (fault_number("work") && exceeds(++launches, "work"));
  const std::clock_t enqueued = std::clock();
  cl_event launch = nullptr;
  const cl_int code =
      idles ? pocl().clEnqueueMarker(queue, &launch)
            : pocl().clEnqueueNDRangeKernel(queue, kernel, sides, offset, items, local, 0, nullptr, &launch);
  if (code != CL_SUCCESS) return code;
  fails ? void(failed_events.insert(launch)) : void(failed_events.erase(launch));
  dawdle(launch, enqueued);
  if (event == nullptr) return pocl().clReleaseEvent(launch);
  *event = launch;
  return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue) {
  return fault("early_finish") ? pocl().clFlush(queue) : wake_late(pocl().clFinish(queue));
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  return wake_late(pocl().clWaitForEvents(count, events));
}

cl_int clGetEventInfo(cl_event event, cl_event_info query, size_t room, void* to, size_t* needed) {
  constexpr cl_int kFailure = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  if (failed_events.contains(event)) return fake::answer(&kFailure, sizeof kFailure, room, to, needed);
  return pocl().clGetEventInfo(event, query, room, to, needed);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info which, size_t room, void* to,
                               size_t* needed) {
  if (!fault("timer")) return pocl().clGetEventProfilingInfo(event, which, room, to, needed);
  static const cl_ulong first = timestamp(event, which);
  const auto since = static_cast<double>(static_cast<cl_long>(timestamp(event, which) - first));
  const cl_ulong told = (cl_ulong{1} << 50) + static_cast<cl_long>(since * fault_number("timer").value());
  return fake::answer(&told, sizeof told, room, to, needed);
}
