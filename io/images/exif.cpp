#include "io/images/exif.h"

#include <libexif/exif-data.h>

#include <string>
#include <string_view>

#include "adapters/owned.h"

namespace freckle::io {

Orientation orientation_of_exif_code(int code) {
  return {.reverse_x = code == 2 || code == 3 || code == 7 || code == 8,
          .reverse_y = code == 3 || code == 4 || code == 6 || code == 7,
          .swap_axes = code >= 5 && code <= 8};
}

std::optional<Orientation> exif_orientation(std::span<const std::uint8_t> block) {
  constexpr std::string_view kTag{"Exif\0\0", 6};
  std::string tagged(block.begin(), block.end());
  if (!tagged.starts_with(kTag)) tagged.insert(0, kTag);
  const Owned<ExifData, exif_data_unref> exif(
      exif_data_new_from_data(reinterpret_cast<const std::uint8_t*>(tagged.data()), tagged.size()));
  if (!exif) return std::nullopt;
  const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2)
    return std::nullopt;
  return orientation_of_exif_code(
      exif_get_short(entry->data, exif_data_get_byte_order(exif.get())));
}

}  // namespace freckle::io
