// `import`: another tool's output, as a report on standard output.
#include <memory>

#include "probe/cli/command.hpp"
#include "probe/cli/terminal.hpp"
#include "probe/files/files.hpp"
#include "schema/import/import.hpp"

namespace gpucensus {

Command import_command() {
  const auto path = std::make_shared<std::string>();
  const auto host = std::make_shared<ImportedHost>();
  return {"import",
          "Turn the output of clinfo, deviceQuery or clpeak into a report",
          {{"FILE", "", "The saved output, or - for standard input", store(*path), Count::required},
           {"--maker", "MAKER", "Who makes the phone or board", store(host->maker)},
           {"--model", "MODEL", "Its model", store(host->model)}},
          [=] {
            try {
              print(report_text(import_report(read_file(*path, kMaxImportBytes), *host)));
            } catch (const InvalidImport& error) {
              throw std::runtime_error("cannot import " + *path + ": " + error.what());
            }
            return 0;
          }};
}

}  // namespace gpucensus
