// How the parts of a report read to a person: the same in a terminal and on a page.
#pragma once

#include <string>
#include <string_view>

#include "schema/report.hpp"

namespace gpucensus {

std::string_view api_title(Api api);
// As in "OpenCL 3.0" or "CUDA capability 9.0". The version may be empty.
std::string api_version(Api api, std::string_view version);
std::string_view type_title(DeviceType type);
std::string_view status_words(Status status);
std::string_view runtime_words(RuntimeStatus status);

// A figure to three or four digits, with thousands apart: "0.412", "51.3", "66,210".
std::string format_figure(double value);
std::string format_bytes(std::uint64_t bytes);
std::string format_property(std::string_view name, const Property& value);

std::string host_line(const Host& host);
// What bears on the figures, or on which drivers could be loaded.
std::string conditions_line(const Host& host);
std::string device_line(const Device& device);
// The side figures and the detail of a result.
std::string result_notes(Metrics metrics, const std::string& detail);
// The same, with a warning if the result was disturbed.
std::string result_notes(const Result& result);

}  // namespace gpucensus
