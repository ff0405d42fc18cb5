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

// A 2D image as a kernel's argument.
class Texture : public Resource {};

enum class ChannelType { unorm8, float16, float32 };  // the first is a byte that stands for 0 to 1

struct ImageFormat {
  ChannelType type;
  std::size_t channels;  // 1 or 4
  std::size_t channel_bytes() const {
    return type == ChannelType::unorm8 ? 1 : type == ChannelType::float16 ? 2 : 4;
  }
  std::size_t texel_bytes() const { return channels * channel_bytes(); }
};

// Outside the image, `nearest` reads zeros and `linear` reads the edge.
enum class ImageUse { write, nearest, linear };

// A 2D image that one kernel writes and a later one samples, both in floats.
class ColourImage : public Resource {
 public:
  // The argument for write_colour, read_nearest or read_linear in a kernel.
  virtual const Texture& view(ImageUse use) const = 0;
  // The texels as they are stored, row by row.
  virtual std::vector<std::byte> download() const = 0;
};

// Host memory that the driver can transfer without staging.
class PinnedMemory : public Resource {
 public:
  virtual std::span<std::byte> bytes() = 0;
  // False if the driver refused, and this is ordinary memory.
  virtual bool is_pinned() const { return true; }
  // The same memory as kernels address it; null if the API or the driver gives them no way to.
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
  // What Session::load_binary takes. Empty if the driver has none to give.
  virtual std::string binary() const { return {}; }
};

struct ProgramSource {
  std::string name;                  // the kernel file, without its extension
  std::string text;                  // with the prelude and every include in place
  std::vector<std::string> defines;  // NAME=VALUE
};

using Argument = std::variant<const Buffer*, const Texture*, std::uint32_t, std::int32_t, float>;
using Arguments = std::initializer_list<Argument>;

enum class Access { read, write };

class UserSession;

// One device, open for work.
class Session : public Resource {
 public:
  // Properties that take a context or the compiler to learn.
  virtual Properties late_properties() = 0;

  // Throws OutOfMemory, which accuses nobody, if the device or its compiler lacks the resources for a
  // program.
  virtual std::unique_ptr<Program> build(const ProgramSource& source) = 0;
  virtual std::unique_ptr<Program> load_binary(const std::string& /*binary*/) {
    throw Failure(Status::unsupported, "the API loads no binary of a program");
  }

  // For the user's own kernels, which share this session's buffers, queue and timer.
  virtual UserSession& user_session() = 0;

  virtual std::unique_ptr<Buffer> allocate(std::size_t size_bytes) = 0;
  virtual std::unique_ptr<PinnedMemory> allocate_pinned(std::size_t size_bytes) = 0;

  // A read-only image of four 32-bit unsigned channels, which starts as a copy of `texels`.
  virtual std::unique_ptr<Texture> make_texture(Extent size, const Buffer& texels) = 0;
  // Whether kernels can both write and read images of this format.
  virtual bool offers(ImageFormat /*format*/) { return false; }
  // For a format that is offered. The image starts as a copy of `texels`.
  virtual std::unique_ptr<ColourImage> make_image(Extent /*size*/, ImageFormat /*format*/,
                                                  const Buffer& /*texels*/) {
    throw Failure(Status::unsupported, "the API has no images to write");
  }

  virtual void write(Buffer& to, std::size_t offset, std::span<const std::byte> from) = 0;
  virtual void read(const Buffer& from, std::size_t offset, std::span<std::byte> to) = 0;
  // Copies the first `size_bytes` of a buffer to a later, separate part of it.
  virtual void copy(Buffer& buffer, std::size_t to_offset, std::size_t size_bytes) = 0;
  // Hands the start of a buffer to `use` as host memory. False if the API cannot, or the driver refuses.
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
