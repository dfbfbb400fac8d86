// x86 since Haswell and Zen.
#include "kernels/avx2_vectors.h"
#include "kernels/kernel_table.h"

namespace freckle {
namespace {

struct Avx2 : kernels::Avx2Vectors<Avx2> {
  static constexpr int kTilePixels = 4;

  static Shorts dot(Shorts sums, Words inputs, Ints weights) {
    // maddubs saturates at 32767, which two products of 7-bit activations never reach.
    sums += Shorts(_mm256_maddubs_epi16(__m256i(inputs), __m256i(weights)));
    asm("" : "+x"(sums));  // Or GCC puts off every sum in a chain, and runs out of registers.
    return sums;
  }

  static Ints widen(Shorts sums) {
    return Ints(_mm256_madd_epi16(__m256i(sums), _mm256_set1_epi16(1)));
  }

  static Ints dot(Ints sums, Words inputs, Ints weights) {
    return sums + widen(dot(Shorts{}, inputs, weights));
  }
};

}  // namespace

const Kernels kAvx2Kernels = kernels::kTable<Avx2>;

}  // namespace freckle
