// How a document's names and numbers read on a page.
#pragma once

#include <string>
#include <string_view>

#include "schema/evidence/entry.hpp"

namespace gpucensus::pages {

// For an API, a device type, a status, a support level or a unit. Any other name is its own word.
std::string_view word(std::string_view name);
std::string percent(double share);
std::string spread(double share);
std::string count(double number);

// As in "1 of 2 votes failed".
std::string dispute_counts(const Outcome& outcome);
// Names up to `most` of the disputed workloads, each with its counts. It is empty if there are none.
std::string dispute_words(const Evidence& driver, std::size_t most);
// What a reader of the list should know beside the entry's support. It is empty if there is nothing.
std::string warning_on(const Entry& entry);

}  // namespace gpucensus::pages
