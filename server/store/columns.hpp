// Moves the members of a struct to and from the columns of a row.
#pragma once

#include <optional>

#include "schema/enum_names.hpp"
#include "server/store/database.hpp"

namespace gpucensus::store {

// Text is viewed, not copied. An enumerator is stored by its name, and an empty optional as NULL.
template <class T>
Value to_value(const T& member) {
  if constexpr (requires { member.has_value(); }) {
    return member ? to_value(*member) : Value();
  } else if constexpr (NamedEnum<T>) {
    return name_of(member);
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<std::int64_t>(member);
  } else {
    return member;
  }
}

template <class T>
void from_column(const Rows& rows, int column, T& member) {
  if constexpr (requires { member.has_value(); }) {
    if (!rows.is_null(column)) from_column(rows, column, member.emplace());
  } else if constexpr (NamedEnum<T>) {
    const auto named = from_name<T>(rows.bytes(column));
    if (!named) throw Error(Error::Kind::other, "the catalog is damaged: run gpucensus-server rebuild");
    member = *named;
  } else if constexpr (std::is_integral_v<T>) {
    member = static_cast<T>(rows.integer(column));
  } else if constexpr (std::is_floating_point_v<T>) {
    member = rows.real(column);
  } else {
    member = rows.bytes(column);
  }
}

// Both take the members in the order of the columns.
template <class... Members>
std::vector<Value> to_row(const Members&... members) {
  return {to_value(members)...};
}

template <class... Members>
void from_row(const Rows& rows, Members&... members) {
  int column = 0;
  (from_column(rows, column++, members), ...);
}

}  // namespace gpucensus::store
