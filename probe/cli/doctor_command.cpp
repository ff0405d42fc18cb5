// `doctor`: every library that was tried, what came of it, and the commands that would fix it.
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "probe/cli/report_view.hpp"
#include "probe/cli/survey_options.hpp"
#include "probe/doctor/advice.hpp"
#include "probe/supervisor/interrupt.hpp"

namespace gpucensus {
namespace {

std::string place_in_words(const LibraryPlace& place, const Driver& driver) {
  if (place.linker == Linker::sphal) return place.name + " (sphal)";
  return driver.registration.empty() ? place.name : fmt::format("{} ({})", place.name, driver.registration);
}

// The failure of each device's first kernel, if it failed, in the order of the inventory's devices.
using Trials = std::vector<std::optional<Failure>>;

Trials try_each_device(const Inventory& inventory, Seconds timeout) {
  Trials trials;
  for (const FoundDevice& found : inventory.devices) {
    try {
      found.ask(RunWorkload{kTrialWorkload}, timeout);
      trials.emplace_back();
    } catch (const Failure& failure) {
      trials.emplace_back(failure);
    }
    found.worker->stop_worker();
  }
  return trials;
}

void add_failure_rows(const Attempt& attempt, const Driver& driver, std::vector<Row>& rows) {
  const Cell place{place_in_words(attempt.place, driver)};
  const RuntimeStatus status = attempt.failure.status();
  if (status == RuntimeStatus::absent && driver.hides_registered) return rows.push_back({{"loader"}, place});
  rows.push_back(
      {{std::string(name_of(status)), status == RuntimeStatus::absent ? Style::caution : Style::bad}, place});
  rows.push_back({{}, {attempt.failure.detail, Style::dim}});
}

void add_device_rows(const TriedDriver& tried, const Inventory& inventory, const Trials& trials,
                     std::vector<Row>& rows) {
  const bool is_repeat = !tried.same_as.empty();
  rows.push_back({is_repeat ? Cell{"repeat"} : Cell{"loads", Style::good},
                  {place_in_words(tried.listing.place, tried.driver)}});
  if (is_repeat) rows.push_back({{}, {"the same driver as " + tried.same_as, Style::dim}});
  for (std::size_t i = 0; i < trials.size(); ++i) {
    if (inventory.devices[i].worker != tried.worker) continue;
    const std::optional<Failure>& failure = trials[i];
    const std::string outcome = failure
                                    ? fmt::format("{}: {}", status_words(failure->status()), failure->what())
                                    : "ran a checked kernel";
    rows.push_back(
        {{}, {inventory.devices[i].device.name + ": " + outcome, failure ? Style::bad : Style::dim}});
  }
}

std::string format_attempts(Api api, const Inventory& inventory, const Trials& trials,
                            const Palette& palette) {
  std::vector<Row> rows;
  std::vector<Row> missing;
  for (const TriedDriver& tried : inventory.drivers) {
    if (tried.driver.api != api) continue;
    std::vector<std::string> names;
    for (const Attempt& attempt : tried.listing.failures) {
      if (attempt.failure.cause == LoadCause::not_installed && tried.driver.origin == Origin::guessed) {
        names.push_back(place_in_words(attempt.place, tried.driver));
      } else {
        add_failure_rows(attempt, tried.driver, rows);
      }
    }
    if (!tried.listing.devices.empty()) add_device_rows(tried, inventory, trials, rows);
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

int examine(const SurveyOptions& options) {
  const InterruptWatch watch;
  const Inventory inventory =
      take_inventory(options.devices, options.timeout, {},
                     [](Api, const std::string& library) { print_error("waiting on " + library); });
  const Trials trials = try_each_device(inventory, options.timeout);
  std::vector<Advice> advice;
  const auto add = [&](const Advice& one) {
    if (!one.problem.empty() && std::ranges::count(advice, one) == 0) advice.push_back(one);
  };
  std::ranges::for_each(advise_on_setup(), add);
  std::ranges::for_each(advise_on_drivers(inventory), add);
  std::ranges::for_each(advise_on_hardware(inventory), add);
  for (std::size_t i = 0; i < trials.size(); ++i) {
    if (const std::optional<Failure>& failure = trials[i])
      add(advise_on_trial(inventory.devices[i].device, *failure));
  }

  const Palette palette(stdout);
  std::string text;
  for (const Runtime& runtime : inventory.runtimes) {
    if (runtime.status != RuntimeStatus::not_probed)
      text += format_attempts(runtime.api, inventory, trials, palette);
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
