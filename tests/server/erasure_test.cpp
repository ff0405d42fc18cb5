// Deleting reports at a scale where SQLite moves rows between pages, which can leave copies of them behind.
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <random>
#include <set>

#include "server/store/reports.hpp"

namespace gpucensus {
namespace {

// The body is the report's number over and over, so that any piece of it can be recognised.
std::string marked_body(int number, std::size_t size) {
  const std::string mark = fmt::format("<body{:05}>", number);
  std::string body;
  while (body.size() < size) body += mark;
  return body;
}

std::set<int> bodies_in_file(const std::filesystem::path& path) {
  std::string bytes(std::filesystem::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  std::set<int> numbers;
  for (auto at = bytes.find("<body"); at != std::string::npos; at = bytes.find("<body", at + 1)) {
    if (bytes.compare(at + 10, 1, ">") == 0) numbers.insert(std::stoi(bytes.substr(at + 5, 5)));
  }
  return numbers;
}

TEST_CASE("of thousands of deleted reports, no piece of a body stays in the file") {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("gpucensus-erasure-{}", getpid());
  std::filesystem::create_directory(folder);
  std::vector<int> numbers(20000);
  std::iota(numbers.begin(), numbers.end(), 1);
  const auto first_kept = numbers.end() - 1000;
  {
    store::Database db(folder / "db", store::Database::Mode::create);
    store::Transaction transaction(db, store::Transaction::Kind::write);
    std::mt19937 random(1);
    for (const int number : numbers)
      store::insert_report(db, {.id = std::to_string(number)}, marked_body(number, 100 + random() % 1500));
    std::ranges::shuffle(numbers, random);
    std::for_each(numbers.begin(), first_kept, [&](int number) { store::delete_report(db, number); });
    transaction.commit();
  }
  CHECK(bodies_in_file(folder / "db") == std::set(first_kept, numbers.end()));
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace gpucensus
