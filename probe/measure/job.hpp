// The figures of one everyday job, such as a video frame, with its transfers and beside the reference.
#pragma once

#include "probe/measure/plan.hpp"

namespace gpucensus {

// `rate` is the variant's, in work per second. It tells whether the job is short enough to launch.
void add_job_figures(Workbench& bench, const Plan& plan, const Variant& variant, double rate, Result& result);

}  // namespace gpucensus
