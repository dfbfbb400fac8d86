// x86 with the dot product but without AVX-512: Intel's laptops since Alder Lake.
#include "kernels/avx2_vectors.h"
#include "kernels/kernel_table.h"

namespace freckle {
namespace {

struct AvxVnni : kernels::Avx2Vectors<AvxVnni> {
  static constexpr int kTilePixels = 6;

  static Ints dot(Ints sums, Words inputs, Ints weights) {
    return Ints(_mm256_dpbusd_avx_epi32(__m256i(sums), __m256i(inputs), __m256i(weights)));
  }
};

}  // namespace

const Kernels kAvxVnniKernels = kernels::kTable<AvxVnni>;

}  // namespace freckle
