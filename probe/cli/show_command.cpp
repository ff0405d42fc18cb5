// `show`: a saved report, as `run` printed it.
#include <memory>

#include "probe/cli/command.hpp"
#include "probe/cli/report_view.hpp"
#include "probe/files/files.hpp"

namespace gpucensus {

Command show_command() {
  const auto path = std::make_shared<std::string>();
  const auto properties = std::make_shared<bool>();
  return {"show",
          "Print a saved report",
          {{"REPORT", "", "The report's file, or - for standard input", store(*path), Count::required},
           {"--properties", "", "List the properties, not the results", set(*properties)}},
          [=] {
            print(format_report(read_report(*path), *properties ? Listing::properties : Listing::results,
                                Palette(stdout)));
            return 0;
          }};
}

}  // namespace gpucensus
