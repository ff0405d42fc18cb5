// The interface behind which OpenCL and CUDA look alike. Only worker processes use it.
//
// Blocking: `launch` and `copy` return once the work is queued; everything else returns when it, and all
// that was queued before it, is done. Work runs in the order given. Any call may throw a Failure.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "probe/backends/failure.hpp"
#include "schema/report.hpp"

namespace gpucensus {

using Seconds = std::chrono::duration<double>;

struct Extent {
  std::size_t x = 1;
  std::size_t y = 1;
  std::size_t area() const { return x * y; }
  bool operator==(const Extent&) const = default;
};

// Something that a driver holds for us until it is destroyed.
class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;
};

class Buffer : public Resource {};

// A read-only 2D image of four 32-bit unsigned channels.
class Texture : public Resource {};

// Host memory that the driver can transfer without staging.
class PinnedMemory : public Resource {
 public:
  virtual std::span<std::byte> bytes() = 0;
  // The same memory as kernels address it; null where the API maps device buffers to the host instead.
  virtual Buffer* device_view() = 0;
};

class Kernel : public Resource {
 public:
  virtual std::size_t group_limit() const = 0;  // 0 once a launch of one item was refused
};

class Program : public Resource {
 public:
  // Lives as long as the program. Null if this build of it has no such entry point.
  virtual Kernel* find_kernel(const std::string& name) = 0;
};

struct ProgramSource {
  std::string name;                  // the kernel file, without its extension
  std::string text;                  // with the prelude and every include in place
  std::vector<std::string> defines;  // NAME=VALUE
};

using Argument = std::variant<const Buffer*, const Texture*, std::uint32_t, std::int32_t, float>;
using Arguments = std::initializer_list<Argument>;

enum class Access { read, write };

// One device, open for work.
class Session : public Resource {
 public:
  // Properties that take a context or the compiler to learn.
  virtual Properties late_properties() = 0;

  virtual std::unique_ptr<Program> build(const ProgramSource& source) = 0;
  virtual std::unique_ptr<Buffer> allocate(std::size_t size_bytes) = 0;
  virtual std::unique_ptr<PinnedMemory> allocate_pinned(std::size_t size_bytes) = 0;
  virtual std::unique_ptr<Texture> make_texture(Extent size, const Buffer& texels) = 0;

  virtual void write(Buffer& to, std::size_t offset, std::span<const std::byte> from) = 0;
  virtual void read(const Buffer& from, std::size_t offset, std::span<std::byte> to) = 0;
  // Copies the first `size_bytes` of a buffer to a later, separate part of it.
  virtual void copy(Buffer& buffer, std::size_t to_offset, std::size_t size_bytes) = 0;
  // Hands the start of a buffer to `use` as host memory. False where the API cannot map one.
  virtual bool map(Buffer& buffer, std::size_t size_bytes, Access access,
                   const std::function<void(std::span<std::byte>)>& use) = 0;

  virtual void launch(Kernel& kernel, Extent groups, Extent group, Arguments arguments) = 0;
  virtual void finish() = 0;

  // Calls `step` that many times and waits. Gives the device's own time for the launches, if it has one.
  virtual std::optional<Seconds> run_timed(int repeats, const std::function<void()>& step) = 0;
};

// One loaded driver.
class Backend : public Resource {
 public:
  virtual const std::vector<Device>& devices() const = 0;
  virtual std::unique_ptr<Session> open(std::size_t device) = 0;
};

}  // namespace gpucensus
