// The fake OpenCL library's faults in compiling, allocating, launching and timing. misreading.hpp has more.
// Steps: build, kernel (creating one), load_binary, release (of a program), launch, map.
//   build_ms, message     a build takes this much longer, and has this log
//   embedded              it compiles OpenCL C 1.1, without 64-bit integers
//   spaced_defines        it refuses -DNAME, and takes only the standard's -D NAME
//   no_binary             a program's binary is empty
//   no_formats            it lists no image format
//   largest_map           larger mappings are refused
//   kernel_group          the group limit that a kernel admits to and holds to
//   launch_group, refusal a lower limit that shows only at a launch, and the error code for it
//   allocation            larger buffers are refused
//   late_allocation       larger buffers fail when first used
//   launch_allocation     larger buffers fail a launch with CL_OUT_OF_RESOURCES
//   silent_allocation     larger buffers fail a launch, which only its event tells
//   work=none, work=half  launches succeed without doing all their work; work=N stops after N launches
//   lose_every            one launch in this many does nothing
//   repeat_every          one launch in this many runs twice
//   idle_in               launches do nothing where the source holds this text. A binary's is "a binary"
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
#include <cstring>
#include <ctime>
#include <map>
#include <random>
#include <set>
#include <thread>

#include "tests/fakes/faults.hpp"
#include "tests/fakes/misreading.hpp"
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
  const std::string source = fake::misread(texts[0]);
  const char* text = source.c_str();
  cl_program program = pocl().clCreateProgramWithSource(context, 1, &text, nullptr, code);
  sources[program] = source;
  return program;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const size_t* sizes, const unsigned char** binaries, cl_int* states,
                                     cl_int* code) {
  *code = fake::reach("load_binary");
  if (*code != CL_SUCCESS) return nullptr;
  cl_program program =
      pocl().clCreateProgramWithBinary(context, count, devices, sizes, binaries, states, code);
  sources[program] = "a binary";
  return program;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info query, size_t room, void* to, size_t* needed) {
  constexpr size_t kNone = 0;
  if (query == CL_PROGRAM_BINARY_SIZES && fault("no_binary"))
    return fake::answer(&kNone, sizeof kNone, room, to, needed);
  return pocl().clGetProgramInfo(program, query, room, to, needed);
}

cl_int clReleaseProgram(cl_program program) {
  if (const cl_int code = fake::reach("release", sources[program])) return code;
  return pocl().clReleaseProgram(program);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void (*)(cl_program, void*), void*) {
  if (const cl_int code = fake::reach("build", sources[program])) return code;
  for (const char* at = options; fault("spaced_defines") && (at = std::strstr(at, " -D")) != nullptr; ++at) {
    if (at[3] != ' ') return CL_INVALID_BUILD_OPTIONS;
  }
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
  *code = fake::reach("kernel", sources[program]);
  if (*code != CL_SUCCESS) return nullptr;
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

// PoCL 3.1 lists one-channel half images and gets them wrong. The fake is to have only the faults asked of
// it.
cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type kind,
                                  cl_uint room, cl_image_format* formats, cl_uint* count) {
  const cl_int code = pocl().clGetSupportedImageFormats(context, flags, kind, room, formats, count);
  const auto is_hidden = [](cl_image_format format) {
    return fault("no_formats") ||
           (format.image_channel_order == CL_R && format.image_channel_data_type == CL_HALF_FLOAT);
  };
  *count =
      static_cast<cl_uint>(std::remove_if(formats, formats + std::min(*count, room), is_hidden) - formats);
  return code;
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint, const cl_event*, cl_event* event,
                         cl_int* code) {
  *code = exceeds(size, "largest_map") ? CL_MAP_FAILURE : fake::reach("map");
  if (*code != CL_SUCCESS) return nullptr;
  return pocl().clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, 0, nullptr, event, code);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                            const void* from, cl_uint, const cl_event*, cl_event* event) {
  if (exceeds(buffer_sizes[buffer], "late_allocation")) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return pocl().clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, from, 0, nullptr, event);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  if (size == sizeof(cl_mem) && value != nullptr)
    arguments[kernel][index] = *static_cast<void* const*>(value);
  return pocl().clSetKernelArg(kernel, index, size, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint sides, const size_t* offset,
                              const size_t* global, const size_t* local, cl_uint, const cl_event*,
                              cl_event* event) {
  static size_t launches = 0;
  if (const cl_int code = fake::reach("launch", sources[kernel])) return code;
  size_t items[] = {1, 1, 1};
  size_t group[] = {1, 1, 1};
  std::copy_n(global, sides, items);
  if (local != nullptr) std::copy_n(local, sides, group);
  if (exceeds(group[0] * group[1], "kernel_group") || exceeds(group[0] * group[1], "launch_group")) {
    return static_cast<cl_int>(fault_number("refusal").value_or(CL_INVALID_WORK_GROUP_SIZE));
  }
  const auto takes_more_than = [&](const std::string& limit) {
    return std::ranges::any_of(arguments[kernel],
                               [&](auto one) { return exceeds(buffer_sizes[one.second], limit); });
  };
  if (takes_more_than("late_allocation")) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  if (takes_more_than("launch_allocation")) return CL_OUT_OF_RESOURCES;
  const bool fails = takes_more_than("silent_allocation");

  if (fault("work") == "half") {
    const int side = items[1] > group[1] ? 1 : 0;
    items[side] = items[side] / group[side] / 2 * group[side];
  }
  ++launches;
  const auto is_due = [&](const std::string& key) {
    return fault(key) && launches % static_cast<size_t>(fault_number(key).value()) == 0;
  };
  const bool idles = fails || items[0] == 0 || fault("work") == "none" || exists("idle_with") ||
                     (fault_number("work") && exceeds(launches, "work")) || is_due("lose_every") ||
                     (fault("idle_in") && sources[kernel].find(*fault("idle_in")) != std::string::npos);
  if (is_due("repeat_every"))
    pocl().clEnqueueNDRangeKernel(queue, kernel, sides, offset, items, local, 0, nullptr, nullptr);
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
