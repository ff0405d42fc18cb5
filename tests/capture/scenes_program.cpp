// A program that uses OpenCL in the awkward ways that its arguments name, and prints all that it can observe.
#include <CL/cl.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <future>
#include <map>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr std::size_t kCount = 1024;
constexpr std::size_t kBytes = kCount * sizeof(int);

cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_program program;

cl_program from_source(std::vector<const char*> parts) {
  return clCreateProgramWithSource(context, static_cast<cl_uint>(parts.size()), parts.data(), nullptr,
                                   nullptr);
}

cl_program built(cl_program unbuilt, const char* options = "") {
  clBuildProgram(unbuilt, 0, nullptr, options, nullptr, nullptr);
  return unbuilt;
}

cl_mem counting(std::size_t count = kCount, cl_mem_flags flags = 0) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1);
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR | flags, count * sizeof(int), numbers.data(), nullptr);
}

cl_mem part_of(cl_mem whole, std::size_t offset, std::size_t size) {
  const cl_buffer_region region{offset, size};
  return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
}

template <class... Arguments>
cl_kernel kernel_with(cl_program owner, const char* name, const Arguments&... arguments) {
  cl_kernel kernel = clCreateKernel(owner, name, nullptr);
  cl_uint index = 0;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
  (clSetKernelArg(kernel, index++, sizeof arguments, static_cast<const void*>(&arguments)), ...);
  return kernel;
}

cl_event launch(cl_kernel kernel, const std::vector<cl_event>& after = {}, cl_command_queue on = queue) {
  cl_event done = nullptr;
  const cl_int code =
      clEnqueueNDRangeKernel(on, kernel, 1, nullptr, &kCount, nullptr, static_cast<cl_uint>(after.size()),
                             after.empty() ? nullptr : after.data(), &done);
  std::printf("launched: %d\n", code);
  return done;
}

void print_sum(cl_mem buffer) {
  std::vector<int> numbers(kCount);
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, kBytes, numbers.data(), 0, nullptr, nullptr);
  std::printf("sum: %lld\n", std::accumulate(numbers.begin(), numbers.end(), 0LL));
}

void add(int amount, cl_program owner = program) {
  cl_mem out = counting();
  launch(kernel_with(owner, "add", counting(), out, amount));
  print_sum(out);
}

void shared_memory() {
  cl_mem same = counting();
  launch(kernel_with(program, "add", same, same, 1));
  cl_mem whole = counting(4 * kCount);
  launch(kernel_with(program, "add", part_of(whole, kBytes, kBytes), part_of(whole, 2 * kBytes, kBytes), 2));
  launch(kernel_with(program, "add", whole, part_of(whole, 3 * kBytes, kBytes), 3));
  launch(kernel_with(program, "add", counting(kCount, CL_MEM_HOST_NO_ACCESS), same, 4));
  print_sum(same);
}

void argument_kinds() {
  const struct {
    int count;
    float weight;
  } pair{3, 0.25F};
  cl_kernel kernel =
      kernel_with(program, "kinds", counting(), cl_mem(), 0, cl_float3{{1, 2, 0.1F}}, pair, cl_long(0));
  constexpr std::size_t kGroup = 128;
  clSetKernelArg(kernel, 2, kGroup * sizeof(int), nullptr);
  clEnqueueNDRangeKernel(queue, kernel, 1, &kGroup, &kCount, &kGroup, 0, nullptr, nullptr);
}

void images() {
  const std::size_t size[] = {32, 16};
  std::vector<unsigned char> texels(size[0] * size[1] * 4);
  for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = static_cast<unsigned char>(i * 7);
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  const auto image = [&] {
    return clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &format, size[0], size[1], 0, texels.data(),
                           nullptr);
  };
  cl_sampler sampler =
      clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR, nullptr);
  clEnqueueNDRangeKernel(queue, kernel_with(program, "shift_image", image(), image(), sampler), 2, nullptr,
                         size, nullptr, 0, nullptr, nullptr);
}

void stale_memory() {
  launch(kernel_with(program, "every_other", counting(2 * kCount)));
  launch(kernel_with(program, "add", counting(), counting(), 0));
  launch(kernel_with(program, "triples", counting(4 * kCount)));
  std::vector<float> ones(kCount, 1);
  launch(kernel_with(program, "nudge",
                     clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, kBytes, ones.data(), nullptr)));
}

// The input is written, and the gate opened, only after the launches have been enqueued.
void events() {
  cl_command_queue unordered = clCreateCommandQueue(
      context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE, nullptr);
  cl_mem in = counting();
  cl_mem middle = counting();
  cl_mem out = counting();
  cl_event gate = clCreateUserEvent(context, nullptr);
  cl_event first = launch(kernel_with(program, "add", in, middle, 10), {gate}, unordered);
  cl_event second = launch(kernel_with(program, "add", middle, out, 20), {first}, unordered);
  const std::vector<int> sevens(kCount, 7);
  clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, kBytes, sevens.data(), 0, nullptr, nullptr);
  clSetUserEventStatus(gate, CL_COMPLETE);
  clFinish(unordered);
  cl_command_type type = 0;
  cl_ulong end = 0;
  clGetEventInfo(second, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
  std::printf("event: %x %d\n", type,
              clGetEventProfilingInfo(second, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
  print_sum(out);
}

void callback() {
  std::promise<void> launched;
  const auto from_callback = [](cl_event, cl_int, void* promise) {
    launch(kernel_with(program, "add", counting(), counting(), 30));
    static_cast<std::promise<void>*>(promise)->set_value();
  };
  cl_event gate = clCreateUserEvent(context, nullptr);
  cl_event marker = nullptr;
  clEnqueueMarkerWithWaitList(queue, 1, &gate, &marker);
  clSetEventCallback(marker, CL_COMPLETE, from_callback, &launched);
  clSetUserEventStatus(gate, CL_COMPLETE);
  launched.get_future().wait();
}

void errors() {
  launch(kernel_with(program, "add", counting()));
  cl_kernel kernel = kernel_with(program, "add", counting(), counting(), 40);
  launch(kernel, {}, nullptr);
  constexpr std::size_t kUneven = 1000;
  std::printf("uneven: %d\n",
              clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &kCount, &kUneven, 0, nullptr, nullptr));
  launch(kernel);
  std::array<char, 100> options{};
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, options.size(), options.data(), nullptr);
  std::printf("options: '%s'\n", options.data());
}

void threads() {
  std::vector<std::jthread> all;
  all.reserve(6);
  for (int i = 0; i < 6; ++i) {
    all.emplace_back([i] {
      cl_command_queue own = clCreateCommandQueue(context, device, 0, nullptr);
      for (int repeat = 0; repeat < 5; ++repeat)
        launch(kernel_with(program, "add", counting(), counting(), 1 + i % 3), {}, own);
      clFinish(own);
    });
  }
}

// The test makes the folder `headers`.
void sources() {
  constexpr char kAdd[] = "kernel void add(global const int* in, global int* out, int amount) {\n";
  add(1,
      built(from_source({"#include <outer.h>\n", kAdd, "out[get_global_id(0)] = OUTER + amount * TIMES; }"}),
            "-I headers -D TIMES=2"));
  const char* header_name = "api/triple.h";
  cl_program header = from_source({"int triple(int x);\n"});
  const cl_program parts[] = {
      from_source({"#include \"api/triple.h\"\nint triple(int x) { return 3 * x; }"}),
      from_source({"#include \"api/triple.h\"\n", kAdd, "out[get_global_id(0)] = triple(amount); }"})};
  for (cl_program part : parts)
    clCompileProgram(part, 0, nullptr, "", 1, &header, &header_name, nullptr, nullptr);
  add(2, clLinkProgram(context, 0, nullptr, "", 2, parts, nullptr, nullptr, nullptr));
}

void unfit() {
  launch(kernel_with(program, "idle", counting()));
  launch(kernel_with(program, "address", counting(2 * kCount)));
  cl_kernel shared = clCreateKernel(program, "every_other", nullptr);
  clSetKernelArgSVMPointer(shared, 0, clSVMAlloc(context, CL_MEM_READ_WRITE, 2 * kBytes, 0));
  launch(shared);

  cl_program small =
      built(from_source({"kernel void cached(global int* out) { out[get_global_id(0)] = 5; }"}));
  std::size_t size = 0;
  clGetProgramInfo(small, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  std::vector<unsigned char> binary(size);
  const unsigned char* start = binary.data();
  clGetProgramInfo(small, CL_PROGRAM_BINARIES, sizeof start, static_cast<void*>(&start), nullptr);
  launch(kernel_with(built(clCreateProgramWithBinary(context, 1, &device, &size, &start, nullptr, nullptr)),
                     "cached", counting()));
}

void many() {
  for (int amount = 1; amount <= 12; ++amount) add(amount);
  launch(kernel_with(program, "every_other", counting(1 << 20)));
}

}  // namespace

int main(int count, char** words) {
  cl_platform_id platform = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS) return 1;
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  queue = clCreateCommandQueue(context, device, 0, nullptr);
  std::ifstream file(words[1]);
  const std::string source(std::istreambuf_iterator<char>(file), {});
  program = built(from_source({source.c_str()}), "-D UNUSED");

  const std::map<std::string, void (*)()> scenes{
      {"add", [] { add(1); }},
      {"shared_memory", shared_memory},
      {"argument_kinds", argument_kinds},
      {"images", images},
      {"stale_memory", stale_memory},
      {"events", events},
      {"callback", callback},
      {"errors", errors},
      {"threads", threads},
      {"sources", sources},
      {"unfit", unfit},
      {"many", many},
      {"crash", [] { std::raise(SIGKILL); }},
  };
  for (int i = 2; i < count; ++i) {
    scenes.at(words[i])();
    clFinish(queue);
  }
}
