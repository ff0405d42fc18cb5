// Records each distinct launch between two snapshots of its memory. The program gets the driver's own event
// and error code.
#include <functional>

#include "probe/layer/snapshots.hpp"
#include "probe/layer/watched.hpp"

namespace gpucensus::layer {
namespace {

using EventCallback = void(CL_CALLBACK*)(cl_event, cl_int, void*);

thread_local bool in_event_callback = false;

// Waiting keeps the program from changing memory before it is read. But a wait for a command behind a user
// event might never end, and OpenCL forbids one in a callback.
bool may_wait() { return watched->unset_user_events == 0 && !in_event_callback; }

struct LaunchCall {
  cl_command_queue queue;
  cl_kernel kernel;
  LaunchRange range;
  std::span<const cl_event> wait_list;
  cl_event* event;
  std::function<cl_int(cl_uint, const cl_event*, cl_event*)> enqueue;
  std::optional<cl_int> code;  // once the kernel has been enqueued

  cl_int enqueue_after(std::span<const cl_event> events, cl_event* done) {
    return *(
        code = enqueue(static_cast<cl_uint>(events.size()), events.empty() ? nullptr : events.data(), done));
  }
};

// The program need not have flushed them yet, and a wait for their commands would then never end.
void flush_queues_of(std::span<const cl_event> events) {
  for (cl_event event : events) {
    if (const auto queue = query<cl_command_queue>(next.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE))
      next.clFlush(queue);
  }
}

// Returns false if the driver refused the launch.
bool launch_between_snapshots(LaunchCall& call, Snapshots& snapshots, const std::filesystem::path& folder) {
  if (!may_wait() && snapshots.reads_host_memory()) {
    throw Unrecordable(
        "it works in the program's own memory (CL_MEM_USE_HOST_PTR), behind a user event or in a callback");
  }
  if (may_wait()) flush_queues_of(call.wait_list);
  std::vector<cl_event> earlier = snapshots.take(folder, before_file, call.wait_list);
  earlier.insert(earlier.end(), call.wait_list.begin(), call.wait_list.end());
  cl_event done = nullptr;
  if (call.enqueue_after(earlier, &done) != CL_SUCCESS) return false;
  if (call.event != nullptr) *call.event = done;
  const std::unique_ptr<_cl_event, cl_int (*)(cl_event)> own_event(call.event == nullptr ? done : nullptr,
                                                                   next.clReleaseEvent);
  snapshots.take(folder, after_file, {&done, 1});
  // Asked again now, since another thread may have put a user event ahead of these commands.
  if (may_wait()) {
    if (!snapshots.wait()) throw Unrecordable("it failed in the program itself");
    save(folder / kFinishedFile, "");
  }
  return true;
}

void record_launch(LaunchCall& call, const std::string& kernel_name) {
  const auto source =
      watched->sources.get(query<cl_program>(next.clGetKernelInfo, call.kernel, CL_KERNEL_PROGRAM));
  if (!source) {
    throw Unrecordable(
        "its program came from a binary or SPIR-V, without source. If that is a cache, turn it off or empty "
        "it");
  }
  const auto device = query<cl_device_id>(next.clGetCommandQueueInfo, call.queue, CL_QUEUE_DEVICE);
  RecordedLaunch launch{query_text(next.clGetDeviceInfo, device, CL_DEVICE_NAME), source->id,
                        source->unit.options, kernel_name, call.range};
  std::vector<cl_mem> objects = describe_arguments(call.kernel, watched->arguments.get(call.kernel), launch);
  const auto folder = watched->spool.claim(launch, source->unit);
  if (!folder) return;
  Snapshots snapshots(call.queue, launch, std::move(objects));
  const auto give_up = [&] {
    if (may_wait()) snapshots.wait();
    watched->spool.give_up(*folder);
  };
  try {
    if (!launch_between_snapshots(call, snapshots, *folder)) give_up();
  } catch (const std::exception&) {
    give_up();
    throw;
  }
}

cl_int launch_watched(LaunchCall call) {
  LeftOut left_out{query_text(next.clGetKernelInfo, call.kernel, CL_KERNEL_FUNCTION_NAME)};
  try {
    if (watched->spool.wants(left_out.name)) record_launch(call, left_out.name);
  } catch (const std::exception& error) {
    left_out.reason = error.what();
  }
  if (!call.code) call.enqueue_after(call.wait_list, call.event);
  if (call.code == CL_SUCCESS && !left_out.reason.empty()) watched->spool.leave_out(left_out);
  return *call.code;
}

bool is_wait_list(cl_uint count, const cl_event* events) { return (count == 0) == (events == nullptr); }

cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                     const std::size_t* global, const std::size_t* local, cl_uint wait_count,
                     const cl_event* wait_list, cl_event* event) {
  const auto enqueue = [&](cl_uint count, const cl_event* events, cl_event* done) {
    return next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, events, done);
  };
  if (dimensions < 1 || dimensions > 3 || global == nullptr ||
      std::count(global, global + dimensions, 0) != 0 || !is_wait_list(wait_count, wait_list)) {
    return enqueue(wait_count, wait_list, event);
  }
  const auto sizes = [&](const std::size_t* first) {
    const bool given = first != nullptr && std::any_of(first, first + dimensions, std::identity());
    return given ? std::vector(first, first + dimensions) : std::vector<std::size_t>();
  };
  return launch_watched(
      {queue, kernel, {sizes(global), sizes(local), sizes(offset)}, {wait_list, wait_count}, event, enqueue});
}

cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count, const cl_event* wait_list,
                    cl_event* event) {
  const auto enqueue = std::bind_front(next.clEnqueueTask, queue, kernel);
  if (!is_wait_list(wait_count, wait_list)) return enqueue(wait_count, wait_list, event);
  return launch_watched({queue, kernel, {{1}, {1}}, {wait_list, wait_count}, event, enqueue});
}

cl_event create_user_event(cl_context context, cl_int* code) {
  cl_event event = next.clCreateUserEvent(context, code);
  if (event != nullptr) ++watched->unset_user_events;
  return event;
}

cl_int set_user_event(cl_event event, cl_int status) {
  const cl_int code = next.clSetUserEventStatus(event, status);
  if (code == CL_SUCCESS) --watched->unset_user_events;
  return code;
}

cl_int set_event_callback(cl_event event, cl_int status, EventCallback callback, void* data) {
  if (callback == nullptr) return next.clSetEventCallback(event, status, callback, data);
  using Wrapped = std::pair<EventCallback, void*>;
  const EventCallback call_wrapped = [](cl_event its_event, cl_int its_status, void* pointer) {
    const std::unique_ptr<Wrapped> wrapped(static_cast<Wrapped*>(pointer));
    const bool was_in_callback = std::exchange(in_event_callback, true);
    wrapped->first(its_event, its_status, wrapped->second);
    in_event_callback = was_in_callback;
  };
  auto* wrapped = new Wrapped(callback, data);
  const cl_int code = next.clSetEventCallback(event, status, call_wrapped, wrapped);
  if (code != CL_SUCCESS) delete wrapped;
  return code;
}

}  // namespace

void watch_launches(cl_icd_dispatch& table) {
  table.clEnqueueNDRangeKernel = enqueue_range;
  table.clEnqueueTask = enqueue_task;
  table.clCreateUserEvent = create_user_event;
  table.clSetUserEventStatus = set_user_event;
  table.clSetEventCallback = set_event_callback;
}

}  // namespace gpucensus::layer
