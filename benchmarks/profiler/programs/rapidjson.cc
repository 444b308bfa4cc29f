// Has RapidJSON parse, copy and print a large text. Each round takes new memory from the kernel, so
// much of the time goes to page faults.
#include "rapidjson/document.h"
#include "rapidjson/stringbuffer.h"
#include "rapidjson/writer.h"

#include <string>

int main() {
  std::string text = "[";
  for (int i = 0; i < 200000; i++)
    text += R"({"id":)" + std::to_string(i) + R"(,"name":"record","tags":["one","two",true]},)";
  text.back() = ']';
  for (int round = 0; round < 3; round++) {
    rapidjson::Document records;
    rapidjson::StringBuffer printed;
    rapidjson::Writer<rapidjson::StringBuffer> writer(printed);
    records.Parse(text.c_str());
    rapidjson::Document copies[3];
    for (rapidjson::Document &copy : copies)
      copy.CopyFrom(records, copy.GetAllocator());
    if (!copies[2].Accept(writer) || text != printed.GetString())
      return 1;
  }
}
