// Boards and computers, through the ssh program.
#pragma once

#include <memory>

#include "probe/remote/link.hpp"

namespace gpucensus {

// Logs in once. Each option is a line of ssh_config, such as Port=2222.
std::unique_ptr<Link> ssh_link(const std::string& host, const std::vector<std::string>& options);

}  // namespace gpucensus
