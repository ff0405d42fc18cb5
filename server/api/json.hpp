// The pieces that the API's documents share. Unknown is always null, never an empty string.
#pragma once

#include <nlohmann/json.hpp>

#include "server/catalog/entry.hpp"

namespace gpucensus::api {

using Json = nlohmann::json;

inline Json known(std::string_view text) { return text.empty() ? Json() : Json(text); }
inline Json known(const std::string& text) { return known(std::string_view(text)); }
inline Json known(catalog::Text text) { return known(text.str()); }
template <class T>
Json known(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// A share from 0 to 1, to four places; null of nothing.
inline Json share(double part, double whole) {
  return whole > 0 ? Json(std::round(1e4 * part / whole) / 1e4) : Json();
}

// The quickest way to build an object, given its fields in the order of their names.
class OrderedObject {
 public:
  void add(const char* name, Json value) { fields_.emplace_hint(fields_.end(), name, std::move(value)); }
  Json take() { return std::move(fields_); }

 private:
  Json::object_t fields_;
};

// Invalid UTF-8, which a query can bring, becomes U+FFFD.
std::string dump(const Json& document);

Json property_json(const Property& property);
Json workload_json(const WorkloadInfo& workload);
// A line of the device list, by the given one of the entry's drivers.
Json item_json(const catalog::Entry& entry, const catalog::Record& record);
// Null when nobody has tried the workload.
Json outcome_json(const catalog::Record& record, const WorkloadInfo& workload);
Json regression_json(const catalog::Regression& regression);

}  // namespace gpucensus::api
