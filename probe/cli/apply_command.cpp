// `apply`: one image workload on the user's own picture, checked like any other run.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "probe/files/files.hpp"
#include "probe/files/picture.hpp"

#include "probe/cli/survey_options.hpp"
#include "probe/cli/terminal.hpp"
#include "schema/display.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

struct Application {
  const WorkloadInfo* workload = nullptr;
  std::string in;
  std::string out;
  SurveyOptions survey;
  Settings settings;
};

const WorkloadInfo* picture_workload(const std::string& name) {
  std::vector<std::string_view> names;
  for (const WorkloadInfo& workload : kWorkloads) {
    if (workload.group != Group::filters && workload.name != "harris" && workload.name != "fast9") continue;
    if (workload.name == name) return &workload;
    names.push_back(workload.name);
  }
  throw UsageError(fmt::format("apply takes one of {}; not '{}'", fmt::join(names, ", "), name));
}

std::array<float, 25> parse_weights(const std::string& text) {
  static constexpr double kLargestWeight = 100;  // beyond it, single precision cannot promise one grey level
  std::array<float, 25> weights{};
  const std::vector<std::string_view> numbers = split(text, ",; \t\n");
  if (numbers.size() != weights.size())
    throw UsageError(fmt::format("--weights takes 25 numbers, row by row; these are {}", numbers.size()));
  std::ranges::transform(numbers, weights.begin(), [](std::string_view number) {
    const std::optional<double> weight = parse_decimal(number);
    if (!weight || std::abs(*weight) > kLargestWeight)
      throw UsageError(
          fmt::format("--weights takes numbers from -{0} to {0}; not '{1}'", kLargestWeight, number));
    return static_cast<float>(*weight);
  });
  return weights;
}

Picture read_picture(const std::string& path) {
  const std::string bytes = read_file(path, kLargestPictureFile);
  try {
    return decode_picture(bytes);
  } catch (const std::runtime_error& fault) {
    throw std::runtime_error(fmt::format("cannot read {} as a picture: {}", path, fault.what()));
  }
}

int apply_to_picture(const Application& asked) {
  const std::string_view name = asked.workload->name;
  if (asked.settings.weights && name != "convolve5") throw UsageError("--weights is for convolve5 alone");
  if (asked.settings.resize_to && name != "resize") throw UsageError("--size is for resize alone");
  if (const auto size = asked.settings.resize_to; size && size->area() > kMostPicturePixels)
    throw UsageError(fmt::format("--size may hold {} pixels at most", kMostPicturePixels));
  const Picture picture = read_picture(asked.in);

  const Inventory inventory =
      take_inventory(asked.survey.devices, asked.survey.timeout, {asked.settings, &picture.image});
  if (inventory.devices.empty())
    throw std::runtime_error("there is no device to run it on; `gpucensus doctor` tells why");
  const FoundDevice& found = *std::ranges::min_element(
      inventory.devices, {}, [](const FoundDevice& one) { return one.device.type == DeviceType::cpu; });
  const std::string where = fmt::format("{} ({})", found.device.name, api_title(found.device.api));
  std::string png;
  try {
    png = found.ask(FilterPicture{std::string(name)}, asked.survey.timeout).bytes;
  } catch (const Failure& failure) {
    throw std::runtime_error(fmt::format("{} on {}: {}: {}. Nothing was written", name, where,
                                         status_words(failure.status()), failure.what()));
  }
  asked.out == "-" ? print(png) : write_file(asked.out, png);
  for (const std::string& change : picture.changes) print_error(asked.in + ": " + change);
  print_error(fmt::format("ran {} on {}, checked it, and wrote {}{}", name, where, asked.out,
                          asked.out.ends_with(".png") ? "" : " as a PNG"));
  return 0;
}

}  // namespace

Command apply_command() {
  const auto asked = std::make_shared<Application>();
  std::vector<Option> options{
      {"WORKLOAD", "", "A filter, harris or fast9",
       [=](const std::string& name) { asked->workload = picture_workload(name); }, Count::required},
      {"IN", "", "A PNG, JPEG or PGM file, or - for standard input", store(asked->in), Count::required},
      {"OUT", "", "The PNG file to write, or - for standard output", store(asked->out), Count::required},
      {"--size", "WxH", "The target of resize (default: two thirds of each side)",
       [=](const std::string& text) { asked->settings.resize_to = parse_size(text); }},
      {"--weights", "W,W,...", "The 25 weights of convolve5, row by row (default: a sharpening mask)",
       [=](const std::string& text) { asked->settings.weights = parse_weights(text); }}};
  std::ranges::move(device_options(asked->survey), std::back_inserter(options));
  return {"apply", "Run an image filter on a picture of your own", options,
          [=] { return apply_to_picture(*asked); }};
}

}  // namespace gpucensus
