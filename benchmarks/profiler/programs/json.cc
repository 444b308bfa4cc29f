// Keeps the library "JSON for Modern C++" busy parsing and printing.
#include "nlohmann/json.hpp"

int main() {
  nlohmann::json records;
  for (int i = 0; i < 500; i++)
    records.push_back({{"id", i},
                       {"name", "record number " + std::to_string(i * 7919)},
                       {"tags", {"one", "two", i % 2 == 0, nullptr}}});
  std::string text = records.dump(2);
  for (int round = 0; round < 600; round++)
    if (nlohmann::json::parse(text).dump(2) != text)
      return 1;
}
