// Uses what makes C++ hard to link: templates, static constructors, threads and exceptions.
#include <iostream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>

static std::map<std::string, int> counts;

static void CountWords(const std::string &text) {
  std::istringstream words(text);
  for (std::string word; words >> word;)
    counts[word]++;
}

int main() {
  std::thread(CountWords, "to be or not to be").join();
  try {
    std::cout << counts.size() << ' ' << counts.at("be") << ' ';
    std::cout << counts.at("question");
  } catch (const std::out_of_range &) {
    std::cout << "caught\n";
  }
}
