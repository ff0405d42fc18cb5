// Line fitting on any edge segments.
#pragma once

#include "probe/measure/plan.hpp"
#include "probe/workloads/vision/scene.hpp"

namespace gpucensus {

using Segment = std::vector<Point>;

// That many images, each with these segments.
Problem segment_problem(Workbench& bench, const std::vector<Segment>& segments, std::size_t images);

}  // namespace gpucensus
