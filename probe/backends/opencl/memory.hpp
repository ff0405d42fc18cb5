// OpenCL's buffers, images and mapped memory.
#pragma once

#include "probe/backends/backend.hpp"
#include "probe/backends/opencl/api.hpp"

namespace gpucensus::opencl {

// `Kind` is Buffer or Texture.
template <class Kind>
struct MemoryObject : Kind {
  explicit MemoryObject(Owned<cl_mem> memory) : handle(std::move(memory)) {}
  Owned<cl_mem> handle;
};

template <class Kind>
cl_mem handle_of(const Kind& object) {
  return static_cast<const MemoryObject<Kind>&>(object).handle.get();
}

// Makes memory objects in one context. The objects must not outlive it or the queue.
struct MemoryContext {
  const Functions& cl;
  cl_context context;
  cl_command_queue queue;

  // Each does what the Session's function of that name does, except that it may leave work in the queue.
  std::unique_ptr<Buffer> allocate(std::size_t size_bytes) const;
  std::unique_ptr<PinnedMemory> allocate_pinned(std::size_t size_bytes) const;
  std::unique_ptr<Texture> make_texture(Extent size, const Buffer& texels) const;
  bool offers(ImageFormat format) const;
  std::unique_ptr<ColourImage> make_image(Extent size, ImageFormat format, const Buffer& texels) const;
  bool map(Buffer& buffer, std::size_t size_bytes, cl_map_flags flags,
           const std::function<void(std::span<std::byte>)>& use) const;
};

}  // namespace gpucensus::opencl
