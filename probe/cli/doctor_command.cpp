// `doctor`: every library that was tried, what came of it, and the commands that would fix it.
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "probe/cli/report_view.hpp"
#include "probe/cli/survey_options.hpp"
#include "probe/doctor/advice.hpp"
#include "probe/supervisor/device_run.hpp"

namespace gpucensus {
namespace {

std::string place_in_words(const LibraryPlace& place, const Driver& driver) {
  if (place.linker == Linker::sphal) return place.name + " (sphal)";
  return driver.registration.empty() ? place.name : fmt::format("{} ({})", place.name, driver.registration);
}

std::vector<Row> attempt_rows(const Attempt& attempt, const TriedDriver& tried, const Inventory& inventory) {
  const Cell place{place_in_words(attempt.place, tried.driver)};
  if (attempt.status == RuntimeStatus::absent && tried.driver.hides_registered) {
    return {{{"loader"}, place}};
  }
  if (attempt.status != RuntimeStatus::ok) {
    const Style style = attempt.status == RuntimeStatus::absent ? Style::caution : Style::bad;
    return {{{std::string(name_of(attempt.status)), style}, place}, {{}, {attempt.detail, Style::dim}}};
  }
  if (!tried.same_as.empty())
    return {{{"repeat"}, place}, {{}, {"the same driver as " + tried.same_as, Style::dim}}};
  std::vector<Row> rows{{{"loads", Style::good}, place}};
  for (const FoundDevice& found : inventory.devices) {
    if (found.worker->driver().places != tried.driver.places) continue;
    const Result& result = found.device.results.front();
    const std::string outcome =
        result.value ? "ran a checked kernel" : status_cell(result.status).text + ": " + result.detail;
    rows.push_back({{}, {found.device.name + ": " + outcome, result.value ? Style::dim : Style::bad}});
  }
  return rows;
}

std::string format_attempts(Api api, const Inventory& inventory, const Palette& palette) {
  std::vector<Row> rows;
  std::vector<Row> missing;
  for (const TriedDriver& tried : inventory.drivers) {
    if (tried.driver.api != api) continue;
    std::vector<std::string> names;
    for (const Attempt& attempt : tried.listing.attempts) {
      if (attempt.detail == kNotInstalled && tried.driver.origin == Origin::guessed) {
        names.push_back(place_in_words(attempt.place, tried.driver));
      } else {
        std::ranges::copy(attempt_rows(attempt, tried, inventory), std::back_inserter(rows));
      }
    }
    if (names.empty()) continue;
    missing.push_back({{missing.empty() ? "not found" : "", Style::dim},
                       {fmt::format("{}", fmt::join(names, ", ")), Style::dim}});
  }
  rows.insert(rows.end(), missing.begin(), missing.end());
  return palette(api_title(api), Style::bold) + '\n' + format_table(rows, palette) + '\n';
}

std::string format_advice(const std::vector<Advice>& all, const Palette& palette) {
  if (all.empty()) return "Nothing to fix.\n";
  std::string text = palette("What to do", Style::bold) + '\n';
  for (const auto& [problem, command] : all) {
    text += "  " + palette(problem) + '\n';
    if (!command.empty()) text += "    " + palette(command, Style::bold) + '\n';
  }
  return text;
}

int examine(SurveyOptions options) {
  options.workloads = {find_workload("launch")};
  Inventory inventory =
      take_inventory(options.devices, options.timeout, {}, survey_service(),
                     [](Api, const std::string& library) { print_error("waiting on " + library); });
  std::vector<Advice> advice = advise_on_drivers(inventory);
  std::ranges::copy(advise_on_hardware(inventory), std::back_inserter(advice));
  for (FoundDevice& found : inventory.devices) {
    run_workloads(found, options, {});
    found.worker->rest();
    const Result& result = found.device.results.front();
    if (!result.value) advice.push_back(advise_on_result(found.device, result));
  }

  const Palette palette(stdout);
  std::string text;
  for (const Runtime& runtime : inventory.runtimes) {
    if (runtime.status != RuntimeStatus::not_probed) text += format_attempts(runtime.api, inventory, palette);
  }
  print(text + format_advice(advice, palette));
  return 0;
}

}  // namespace

Command doctor_command() {
  const auto chosen = std::make_shared<SurveyOptions>();
  std::vector<Option> options = device_options(*chosen);
  std::erase_if(options, [](const Option& option) { return option.names == "--device"; });
  return {"doctor", "Tell why a driver is missing or fails, and how to fix it", options,
          [=] { return examine(*chosen); }};
}

}  // namespace gpucensus
