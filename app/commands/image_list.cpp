#include "app/commands/image_list.h"

#include <algorithm>

#include "app/commands/output_files.h"
#include "app/console/messages.h"
#include "io/images/image_file.h"

namespace freckle::app {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

void add_images(const fs::path& folder, std::vector<std::string>& images) {
  std::error_code error;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
  if (error) images.push_back(folder);  // Reading it will fail too, and say why.
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    if (entry.path().filename().string().starts_with('.')) continue;
    if (!is_folder(entry)) {
      if (io::has_image_extension(entry)) images.push_back(entry.path());
    } else if (!entry.is_symlink()) {  // A link could lead round in a circle.
      add_images(entry, images);
    }
  }
}

fs::path place_of(const fs::path& path) { return (fs::current_path() / path).lexically_normal(); }

fs::path folder_of(const std::string& name) {
  return place_of(is_folder(name) ? name + '/' : name).parent_path();
}

}  // namespace

std::vector<std::string> list_images(const std::vector<std::string>& names) {
  std::vector<std::string> images;
  for (const std::string& name : names) {
    const std::size_t before = images.size();
    if (is_folder(name)) {
      add_images(name, images);
    } else {
      images.push_back(name);
    }
    if (images.size() == before) say(name + ": the folder holds no images");
  }
  return images;
}

std::vector<fs::path> picture_names(const std::vector<std::string>& names,
                                    const std::vector<std::string>& images) {
  fs::path top = folder_of(names.front());
  for (const std::string& name : names) {
    const fs::path folder = folder_of(name);
    while (std::mismatch(top.begin(), top.end(), folder.begin(), folder.end()).first != top.end()) {
      top = top.parent_path();
    }
  }
  std::vector<fs::path> pictures;
  for (const std::string& image : images) {
    fs::path& picture = pictures.emplace_back(place_of(image).lexically_relative(top));
    if (kind_by_ending(picture) != FileKind::kPicture) picture += ".jpg";
  }
  return pictures;
}

}  // namespace freckle::app
