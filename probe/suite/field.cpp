// Checks the kind and the range of one value in a suite's file.
#include "probe/suite/field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "probe/suite/folder.hpp"
#include "probe/suite/suite.hpp"
#include "schema/spelling.hpp"
#include "schema/text.hpp"

namespace gpucensus {

void SuiteField::fail(std::string_view cause) const {
  throw InvalidSuite(fmt::format("{}{}{}{}", owner_, path_, path_.empty() ? "" : ": ", cause));
}

void SuiteField::allow_keys(const std::vector<std::string>& keys) const {
  if (!value_->is_object()) fail("must be an object");
  for (const auto& [key, value] : value_->items()) {
    if (std::ranges::count(keys, key) != 0) continue;
    Speller spelling(key);
    for (const std::string& known : keys) spelling.offer(known);
    fail(fmt::format("unknown key '{}'{}", shortened(key, 80),
                     spelling.nearest().empty() ? "" : "; did you mean '" + spelling.nearest() + "'?"));
  }
}

std::optional<SuiteField> SuiteField::find(const std::string& key) const {
  if (!value_->is_object()) fail("must be an object");
  const auto member = value_->find(key);
  if (member == value_->end()) return std::nullopt;
  return SuiteField(*member, owner_, path_.empty() ? key : path_ + '.' + key);
}

SuiteField SuiteField::at(const std::string& key) const {
  const std::optional<SuiteField> member = find(key);
  if (!member) fail("'" + key + "' is missing");
  return *member;
}

std::vector<SuiteField> SuiteField::items(std::size_t least, std::size_t most) const {
  if (!value_->is_array() || value_->size() < least || value_->size() > most) {
    fail(least == most ? fmt::format("must be a list of {}", most)
                       : fmt::format("must be a list of {} to {}", least, most));
  }
  std::vector<SuiteField> fields;
  for (const Json& item : *value_)
    fields.emplace_back(item, owner_, fmt::format("{}[{}]", path_, fields.size()));
  return fields;
}

std::string SuiteField::text() const {
  if (!value_->is_string()) fail("must be a string");
  std::string text = value_->get<std::string>();
  if (std::ranges::count(text, '\0') != 0) fail("must not hold a NUL character");
  return text;
}

bool SuiteField::flag() const {
  if (!value_->is_boolean()) fail("must be true or false");
  return value_->get<bool>();
}

double SuiteField::non_negative() const {
  if (!value_->is_number() || value_->get<double>() < 0) fail("must be a number, 0 or more");
  return value_->get<double>();
}

std::size_t SuiteField::count(std::size_t least, std::size_t most) const {
  const double number = value_->is_number() ? value_->get<double>() : -1;
  if (number < static_cast<double>(least) || number > static_cast<double>(most) ||
      number != std::floor(number))
    fail(fmt::format("must be a whole number from {} to {}", least, most));
  return static_cast<std::size_t>(number);
}

std::string SuiteField::file() const {
  std::string name = text();
  if (name.empty()) fail("must name a file");
  if (leaves_folder(name)) fail(fmt::format("'{}' leaves the suite's folder", name));
  return name;
}

std::size_t SuiteField::choice(const std::vector<std::string_view>& names) const {
  const auto found = std::ranges::find(names, text());
  if (found == names.end()) fail(fmt::format("must be one of {}", fmt::join(names, ", ")));
  return static_cast<std::size_t>(found - names.begin());
}

}  // namespace gpucensus
