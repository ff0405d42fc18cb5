// Carries a suite's files to another machine, and its kept outputs back, as tar archives.
#pragma once

#include <filesystem>

#include "probe/suite/checked_suite.hpp"

namespace gpucensus {

// Only the suite's file and the files that its tests read are packed. Throws std::runtime_error.
void pack_suite(const CheckedSuite& checked, const std::filesystem::path& archive);

// Takes the archive that begins at `offset` in the file. Only regular files with the names that --keep gives
// reach `folder`, whatever the other machine sent. Throws std::runtime_error.
void unpack_kept(const std::filesystem::path& file, std::size_t offset, const std::filesystem::path& folder);

}  // namespace gpucensus
