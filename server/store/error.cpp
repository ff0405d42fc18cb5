// The messages for a failed write.
#include "server/store/error.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

namespace gpucensus::store {

Error write_error(const std::string& path, int error_number) {
  const auto error = [&](Error::Kind kind, std::string_view cause) {
    return Error(kind, fmt::format("cannot write {}: {}", path, cause));
  };
  switch (error_number) {
    case ENOSPC:
      return error(Error::Kind::full, "its disk is full. Free some space there, or use another disk");
    case EDQUOT:
      return error(Error::Kind::full, "the disk quota is used up. Free some space, or raise the quota");
    case EFBIG:
      return error(Error::Kind::full, "it would pass the limit on file size. Raise the limit (ulimit -f)");
    default:
      return error(Error::Kind::other, std::strerror(error_number));
  }
}

}  // namespace gpucensus::store
