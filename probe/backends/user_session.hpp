// The interface through which the user's own kernels run on any API. Only worker processes use it.
//
// A Failure's own text may enter a report, so it never quotes the user's source, options or data.
#pragma once

#include <string_view>

#include "probe/backends/backend.hpp"
#include "probe/backends/user_kernel.hpp"

namespace gpucensus {

// The test is at fault, and not the driver. The message begins with the field.
class UserMistake : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct UserSource {
  std::string file;
  std::string text;                  // with the user's includes in place
  std::vector<std::string> options;  // word by word
  bool operator==(const UserSource&) const = default;
};

// As much as the driver tells of one parameter of a kernel.
struct Parameter {
  enum class Kind { unknown, buffer, local_memory, image, sampler, value };
  Kind kind = Kind::unknown;
  std::string type;            // as OpenCL C spells it, or empty
  std::size_t size_bytes = 0;  // or 0
};

class UserImage : public Resource {
 public:
  // Returns once the copy is queued.
  virtual void fill(const Buffer& texels) = 0;
  virtual void read(std::span<std::byte> to) = 0;
};

struct BufferPart {
  const Buffer* buffer;
  std::size_t offset;
  std::size_t size_bytes;
  bool operator==(const BufferPart&) const = default;
};

// A string holds a value's bytes.
using UserArgument =
    std::variant<BufferPart, const UserImage*, std::string, LocalMemory, NullPointer, Sampler>;

// A kernel with its arguments, which must outlive it.
class UserLaunch : public Resource {
 public:
  // Returns once the work is queued. Session::run_timed times it.
  virtual void enqueue() = 0;
};

class UserProgram : public Resource {
 public:
  // Nothing if the program has no such kernel.
  virtual std::optional<std::vector<Parameter>> parameters(const std::string& kernel) = 0;
  // The arguments fit the parameters. On CUDA, local memory is dynamic shared memory and has no parameter.
  virtual std::unique_ptr<UserLaunch> prepare(const std::string& kernel, const LaunchRange& range,
                                              const std::vector<UserArgument>& arguments) = 0;
};

class UserSession : public Resource {
 public:
  virtual std::unique_ptr<UserProgram> build(const UserSource& source) = 0;
  virtual std::unique_ptr<UserImage> make_image(const ImageLayout& /*layout*/, bool /*is_written*/) {
    throw Failure(Status::unsupported, "the API takes no images in a suite");
  }
  // Copies from the start of `from`, and returns once that is queued.
  virtual void copy(const Buffer& from, const BufferPart& to) = 0;
};

}  // namespace gpucensus
