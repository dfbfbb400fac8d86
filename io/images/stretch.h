// Makes pixels square, as a player does: the height stays, and the width changes.
#pragma once

#include "io/images/image_buffer.h"

namespace freckle::io {

// A pixel's width over its height, from a file's fraction. It is 1 where the file does not say, or
// where it only makes up for a size that was rounded.
double pixel_aspect_of(int numerator, int denominator);

// For grey and BGR. Returns `stored` itself if its pixels are square, and else a view of `shown`.
ImageView stretch(const ImageView& stored, double pixel_aspect, ImageBuffer& shown);

}  // namespace freckle::io
