// Has one of the user's tests run on a device, whatever the test or the driver does.
#pragma once

#include "probe/suite/suite.hpp"
#include "probe/supervisor/inventory.hpp"

namespace gpucensus {

// Gives a result the name, digest and unit of the test that was asked for.
void name_result(Result& result, const Suite& suite, const RunTest& request);

// The suite must be among the worker's inputs. Throws Interrupted.
TestOutcome request_test(const FoundDevice& found, const Host& host, const Suite& suite,
                         const RunTest& request, Seconds timeout);

}  // namespace gpucensus
