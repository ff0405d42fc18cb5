// A value in a suite's file, read with errors that say where it stands.
#pragma once

#include <initializer_list>
#include <optional>
#include <vector>

#include "schema/json.hpp"

namespace gpucensus {

// Every function throws InvalidSuite if the value is not of the kind asked for.
class SuiteField {
 public:
  // `owner` begins each message, as in "test 'nv21': ".
  explicit SuiteField(const Json& value, std::string owner = {}, std::string path = {})
      : value_(&value), owner_(std::move(owner)), path_(std::move(path)) {}

  [[noreturn]] void fail(std::string_view cause) const;
  const Json& json() const { return *value_; }

  void allow_keys(const std::vector<std::string>& keys) const;
  std::optional<SuiteField> find(const std::string& key) const;
  SuiteField at(const std::string& key) const;
  std::vector<SuiteField> items(std::size_t least, std::size_t most) const;

  std::string text() const;
  bool flag() const;
  double non_negative() const;
  std::size_t count(std::size_t least, std::size_t most) const;
  // A file within the suite's folder.
  std::string file() const;
  // The place of the text among the names.
  std::size_t choice(const std::vector<std::string_view>& names) const;

 private:
  const Json* value_;
  std::string owner_;
  std::string path_;
};

}  // namespace gpucensus
