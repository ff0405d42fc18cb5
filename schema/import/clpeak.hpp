// What the readers of clpeak's formats share. Each one collects runs, and they become a report here.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "schema/import/readers.hpp"

namespace gpucensus::importing {

// One device under one back end.
struct ClpeakRun {
  std::string backend = "OpenCL";  // releases before 2.0 have no other
  std::string platform;
  std::string device;
  std::string driver;
  std::map<std::string, std::string, std::less<>> facts;  // by the labels of the text log
  std::map<std::string, double, std::less<>> figures;     // by property name

  // Keeps the best figure of each test in clpeak.cpp's table. `test` is its title or its key.
  void take_figure(std::string_view test, std::string_view metric, std::string_view value);
};

struct ClpeakOutput {
  std::string version;
  std::string os;
  std::vector<ClpeakRun> runs;

  ClpeakRun& add_run();
  Report finish() const;
};

// Whether this is one of the names that clpeak gives operating systems.
bool is_clpeak_os(std::string_view name);

}  // namespace gpucensus::importing
