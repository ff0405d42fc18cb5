// `compare`: two saved reports side by side.
#include <array>
#include <memory>

#include "probe/cli/command.hpp"
#include "probe/cli/comparison_view.hpp"
#include "probe/files/files.hpp"

namespace gpucensus {

Command compare_command() {
  const auto paths = std::make_shared<std::array<std::string, 2>>();
  return {
      "compare",
      "Set two reports side by side, and mark the differences beyond their noise",
      {{"A", "", "The earlier report, or the one to compare against", store((*paths)[0]), Count::required},
       {"B", "", "The other report", store((*paths)[1]), Count::required}},
      [=] {
        const Report first = read_report((*paths)[0]);
        print(format_comparison(first, read_report((*paths)[1]), Palette(stdout)));
        return 0;
      }};
}

}  // namespace gpucensus
