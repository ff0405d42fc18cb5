// Requests and responses, as the rest of the server sees them.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace gpucensus::http {

// Names and values, in order. A name may repeat.
class Fields {
 public:
  using Field = std::pair<std::string, std::string>;

  void add(std::string_view name, std::string value) {
    fields_.emplace_back(name, "").second.swap(value);  // a move here sets off a false alarm in GCC 12
  }
  void remove(std::string_view name) {
    std::erase_if(fields_, [&](const Field& field) { return field.first == name; });
  }

  // The first value of that name. It is empty when there is none.
  std::string_view get(std::string_view name) const {
    for (const Field& field : fields_) {
      if (field.first == name) return field.second;
    }
    return {};
  }

  // Every value of that name but the empty ones, which a form sends for fields that were left blank.
  std::vector<std::string> all(std::string_view name) const {
    std::vector<std::string> values;
    for (const Field& field : fields_) {
      if (field.first == name && !field.second.empty()) values.push_back(field.second);
    }
    return values;
  }

  auto begin() const { return fields_.begin(); }
  auto end() const { return fields_.end(); }

 private:
  std::vector<Field> fields_;
};

struct Body {
  std::string bytes;
  Fields form;  // in place of the bytes, for multipart/form-data
};

struct Request {
  std::string method;  // HEAD arrives as GET
  std::string path;
  Fields query;
  Fields headers;  // names in lower case
  std::string peer;
  std::string_view known_parameters;  // the names that its route takes, with spaces between them
  std::string id;                     // what stands for :id in the route

  // Reads the body of a POST, which stays unread until this is called. Throws Problem if it is over the limit
  // or malformed.
  std::function<Body(std::size_t limit)> read_body;
};

struct Response {
  int status = 200;
  std::string_view type;
  std::string body;
  Fields headers;
  // If set, this produces the body piece by piece. Each call appends a part, and gives false after the last.
  std::function<bool(std::string&)> stream;
  std::string_view route;  // the pattern that matched, for the log
};

// Thrown to refuse a request. It becomes an RFC 9457 problem document, or an error page.
class Problem : public std::runtime_error {
 public:
  Problem(int code, const std::string& detail, std::string at_field = {})
      : std::runtime_error(detail), status(code), field(std::move(at_field)) {}

  static Problem retry_after(int seconds, int code, const std::string& detail) {
    Problem problem(code, detail);
    problem.retry_seconds = seconds;
    return problem;
  }

  int status;
  std::string field;
  int retry_seconds = 0;
};

// The reason phrase, as in "Not Found".
std::string_view title_of(int status);

// Gives `?name=value&...`, percent-encoded for a link. Empty fields are left out.
std::string query_string(const Fields& fields);

}  // namespace gpucensus::http
