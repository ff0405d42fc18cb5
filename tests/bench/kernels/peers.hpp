// NVIDIA's own routines for our workloads, loaded in the current CUDA context.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

struct Peer {
  std::string workload;
  std::string name;
  std::function<void()> launch;  // on the default stream
};

// Where a library has several routines for one workload, each is a peer, and the fastest counts.
std::vector<Peer> image_peers(const std::vector<std::uint8_t>& pixels, int width, int height);
Peer sort_peer(const std::vector<std::uint32_t>& keys);
