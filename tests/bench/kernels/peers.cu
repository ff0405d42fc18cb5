// Calls NPP and CUB. Their memory lasts as long as the process.
#include <npp.h>

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <stdexcept>

#include "tests/bench/kernels/peers.hpp"

namespace {

void require(int status) {
  if (status != 0) throw std::runtime_error("NPP or CUDA gave status " + std::to_string(status));
}

template <class T>
T* allocate(std::size_t count) {
  T* memory = nullptr;
  require(cudaMalloc(&memory, std::max<std::size_t>(count, 1) * sizeof(T)));
  return memory;
}

// With `margin` elements of room on either side.
template <class T>
T* upload(const std::vector<T>& values, std::size_t margin = 0) {
  T* memory = allocate<T>(values.size() + 2 * margin) + margin;
  require(cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return memory;
}

NppStreamContext default_stream() {
  cudaDeviceProp card{};
  require(cudaGetDeviceProperties(&card, 0));
  return {nullptr,
          0,
          card.multiProcessorCount,
          card.maxThreadsPerMultiProcessor,
          card.maxThreadsPerBlock,
          card.sharedMemPerBlock,
          card.major,
          card.minor};
}

}  // namespace

std::vector<Peer> image_peers(const std::vector<std::uint8_t>& pixels, int width, int height) {
  const NppStreamContext stream = default_stream();
  const NppiSize size{width, height}, five{5, 5}, smaller{width * 2 / 3, height * 2 / 3};
  const NppiPoint origin{0, 0}, centre{2, 2};
  const NppiBorderType edge = NPP_BORDER_REPLICATE;
  // Routines that have no border handling read past the image; they compete all the same.
  const Npp8u* in = upload(pixels, 4 * width);
  auto* floats = allocate<float>(pixels.size());
  auto* out = reinterpret_cast<Npp8u*>(floats);
  auto* bins = reinterpret_cast<int*>(floats);
  const Npp8u* square = upload(std::vector<Npp8u>(25, 1));
  const float* weights = upload(std::vector<float>(25, 0.04F));

  std::vector<Peer> peers;
  const auto add = [&](const char* workload, const char* name, std::function<int()> call) {
    peers.push_back({workload, name, [=] { require(call()); }});
  };
#define NPP(workload, routine, ...) \
  add(workload, #routine, [=] { return routine##_Ctx(in, width, __VA_ARGS__, stream); })
  add("copy", "cudaMemcpy",
      [=, count = pixels.size()] { return cudaMemcpyAsync(out, in, count, cudaMemcpyDefault); });
  NPP("erode3", nppiErode3x3Border_8u_C1R, size, origin, out, width, size, edge);
  NPP("erode3", nppiErode3x3_8u_C1R, out, width, size);
  NPP("erode5", nppiErodeBorder_8u_C1R, size, origin, out, width, size, square, five, centre, edge);
  NPP("erode5", nppiErode_8u_C1R, out, width, size, square, five, centre);
  for (const int side : {3, 5}) {
    Npp32u bytes = 0;
    require(nppiFilterMedianGetBufferSize_8u_C1R_Ctx(size, {side, side}, &bytes, stream));
    Npp8u* scratch = allocate<Npp8u>(bytes);
    NPP(side == 3 ? "median3" : "median5", nppiFilterMedian_8u_C1R, out, width, size, {side, side},
        {side / 2, side / 2}, scratch);
  }
  NPP("convolve5", nppiFilterBorder32f_8u_C1R, size, origin, out, width, size, weights, five, centre, edge);
  NPP("convolve5", nppiFilter32f_8u_C1R, out, width, size, weights, five, centre);
  NPP("gaussian5", nppiFilterGaussBorder_8u_C1R, size, origin, out, width, size, NPP_MASK_SIZE_5_X_5, edge);
  NPP("gaussian5", nppiFilterGauss_8u_C1R, out, width, size, NPP_MASK_SIZE_5_X_5);
  NPP("bilateral5", nppiFilterBilateralGaussBorder_8u_C1R, size, origin, out, width, size, 2, 1, 900, 4,
      edge);
  NPP("resize", nppiResize_8u_C1R, size, {0, 0, width, height}, out, (smaller.width + 15) / 16 * 16, smaller,
      {0, 0, smaller.width, smaller.height}, NPPI_INTER_LINEAR);

  std::size_t bytes = 0;
  require(nppiHistogramEvenGetBufferSize_8u_C1R_Ctx(size, 257, &bytes, stream));
  Npp8u* scratch = allocate<Npp8u>(bytes);
  NPP("histogram", nppiHistogramEven_8u_C1R, size, bins, 257, 0, 256, scratch);

  const auto count = [=](void* room, std::size_t& room_bytes) {
    return cub::DeviceHistogram::HistogramEven(room, room_bytes, in, bins, 257, 0, 256, width * height);
  };
  require(count(nullptr, bytes));
  scratch = allocate<Npp8u>(bytes);
  add("histogram", "cub::DeviceHistogram", [=]() mutable { return count(scratch, bytes); });

  int harris_bytes = 0;
  require(nppiFilterHarrisCornersBorderGetBufferSize(size, &harris_bytes));
  scratch = allocate<Npp8u>(harris_bytes);
  NPP("harris", nppiFilterHarrisCornersBorder_8u32f_C1R, size, origin, floats, 4 * width, size,
      NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3, NPP_MASK_SIZE_3_X_3, 0.04F, 1, edge, scratch);
  return peers;
}

Peer sort_peer(const std::vector<std::uint32_t>& keys) {
  const auto sort = [in = upload(keys), out = allocate<std::uint32_t>(keys.size()),
                     count = static_cast<int>(keys.size())](void* room, std::size_t& room_bytes) {
    require(cub::DeviceRadixSort::SortKeys(room, room_bytes, in, out, count));
  };
  std::size_t bytes = 0;
  sort(nullptr, bytes);
  return {"radix_sort", "cub::DeviceRadixSort",
          [=, room = allocate<char>(bytes)]() mutable { sort(room, bytes); }};
}
