// Guesses what a buffer holds, since a parameter's type need not say: OpenCV passes floats as `uchar*`.
#pragma once

#include "probe/backends/image_layout.hpp"
#include "probe/capture/kernel_traits.hpp"

namespace gpucensus {

// It judges by the bytes that the launch changed, if any, because the others may never have been set.
ElementType infer_element_type(const DeclaredType& declared, const KernelTraits& kernel,
                               std::string_view before, std::string_view after);

ElementType image_element_type(const ImageLayout& image);

}  // namespace gpucensus
