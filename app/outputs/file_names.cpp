#include "app/outputs/file_names.h"

#include "app/outputs/json.h"

namespace freckle::app {

namespace fs = std::filesystem;

std::string path_from(const fs::path& results, const fs::path& image) {
  const fs::path folder = fs::absolute(results).parent_path();
  const fs::path place = fs::absolute(image);
  const fs::path way = place.lexically_normal().lexically_relative(folder.lexically_normal());
  // The user's own names for folders are kept, unless a link makes ".." lead elsewhere.
  std::error_code ignored;
  if (fs::equivalent(folder / way, place, ignored)) return way.generic_string();
  return (fs::relative(place.parent_path(), folder) / place.filename()).generic_string();
}

std::string as_utf8(const std::string& name) {
  return Json::parse(to_text(name)).get<std::string>();
}

}  // namespace freckle::app
