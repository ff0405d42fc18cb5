// An ordinary CLBlast program to capture. Its arguments name the routines to run, and none means all.
#include <clblast_c.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <random>
#include <string>
#include <vector>

namespace {

template <class Number>
cl_mem random_buffer(cl_context context, std::size_t count) {
  static std::mt19937 random(1);
  std::vector<Number> numbers(count);
  for (Number& number : numbers) number = std::uniform_real_distribution<Number>(-1, 1)(random);
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof(Number), numbers.data(), nullptr);
}

}  // namespace

int main(int count, char** words) {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS) return 1;
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);

  constexpr std::size_t n = 100;
  constexpr auto rows = CLBlastLayoutRowMajor;
  constexpr auto plain = CLBlastTransposeNo;
  const auto floats = [&](std::size_t size) { return random_buffer<float>(context, size); };
  const auto doubles = [&](std::size_t size) { return random_buffer<double>(context, size); };
  cl_mem a = floats(n * n);
  cl_mem b = floats(n * n);
  cl_command_queue* q = &queue;
  const std::pair<std::string, std::function<CLBlastStatusCode()>> routines[] = {
      {"saxpy", [&] { return CLBlastSaxpy(n * n, 0.7F, a, 0, 1, floats(n * n), 0, 1, q, nullptr); }},
      {"daxpy", [&] { return CLBlastDaxpy(n, 0.7, doubles(n), 0, 1, doubles(n), 0, 1, q, nullptr); }},
      {"cscal", [&] { return CLBlastCscal(n, {{0.3F, 0.6F}}, floats(2 * n), 0, 1, q, nullptr); }},
      {"sdot", [&] { return CLBlastSdot(n * n, floats(1), 0, a, 0, 1, b, 0, 1, q, nullptr); }},
      {"snrm2", [&] { return CLBlastSnrm2(n * n, floats(1), 0, a, 0, 1, q, nullptr); }},
      {"isamax", [&] { return CLBlastiSamax(n * n, floats(1), 0, a, 0, 1, q, nullptr); }},
      {"sgemv",
       [&] { return CLBlastSgemv(rows, plain, n, n, 1, a, 0, n, b, 0, 1, 0, floats(n), 0, 1, q, nullptr); }},
      {"sgemm",
       [&] {
         return CLBlastSgemm(rows, plain, plain, n, n, n, 1, a, 0, n, b, 0, n, 0.5F, floats(n * n), 0, n, q,
                             nullptr);
       }},
  };
  for (const auto& [name, run] : routines) {
    if (count > 1 && std::count(words + 1, words + count, name) == 0) continue;
    if (run() != CLBlastSuccess || clFinish(queue) != CL_SUCCESS) return 1;
    std::puts(name.c_str());
  }
}
