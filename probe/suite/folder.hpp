// Keeps every file that a suite reads or writes within the suite's folder.
#pragma once

#include <filesystem>
#include <string>

namespace gpucensus {

// By its spelling alone.
bool leaves_folder(const std::filesystem::path& name);

// The path of a file, which need not exist. Throws std::runtime_error if the name or a link leads outside.
std::filesystem::path path_within(const std::filesystem::path& folder, const std::filesystem::path& name);

// Throws std::runtime_error, also for anything but a regular file.
std::string read_within(const std::filesystem::path& folder, const std::filesystem::path& name,
                        std::size_t limit_bytes);

}  // namespace gpucensus
