// Gives the same text to every label reader. Only freckle::Error may come of bad text.
#include <cstddef>
#include <string_view>

#include "freckle/error.h"
#include "trainer/data/labels.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const auto attempt = [&](auto parse) {
    try {
      parse(std::string_view(data, size), "fuzzed");
    } catch (const freckle::Error&) {
      // A refusal is a right answer.
    }
  };
  attempt(freckle::train::parse_labels);
  attempt(freckle::train::parse_coco_labels);
  attempt(freckle::train::parse_pts_labels);
  attempt(freckle::train::parse_xml_labels);
  attempt([](std::string_view text, std::string_view file) {
    return freckle::train::parse_added_labels(text, file, {});
  });
  return 0;
}
