// Prints how many lines of a file one core parses as JSON in a second of its own time.
#include <ctime>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

int main(int argc, char** argv) try {
  std::vector<std::string> lines;
  std::ifstream file(argc == 2 ? argv[1] : "");
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  if (lines.empty()) throw std::runtime_error("usage: parse_rate FILE");

  const std::clock_t start = std::clock();
  std::size_t objects = 0;
  for (const std::string& line : lines) objects += nlohmann::json::parse(line).is_object() ? 1 : 0;
  std::cout << static_cast<double>(objects) * CLOCKS_PER_SEC / static_cast<double>(std::clock() - start)
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
