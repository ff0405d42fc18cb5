// CUDA's arrays, and the texture and surface objects through which kernels reach them.
#pragma once

#include "probe/backends/backend.hpp"
#include "probe/backends/cuda/api.hpp"

namespace gpucensus::cuda {

// Both do what the Session's function of that name does, except that the copy of `texels` may still be
// queued.
std::unique_ptr<Texture> make_texture(const Functions& cu, Extent size, Address texels);
std::unique_ptr<ColourImage> make_image(const Functions& cu, Extent size, ImageFormat format, Address texels);

// The handle that a kernel takes.
TextureObject object_of(const Texture& texture);

}  // namespace gpucensus::cuda
