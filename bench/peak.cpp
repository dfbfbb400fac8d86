#include "bench/peak.h"

#ifdef __x86_64__
#include <immintrin.h>

namespace freckle::bench {
namespace {

constexpr int kRounds = 4096;
constexpr int kSums = 12;  // Enough independent ones to hide the latency.

// The empty asm statements keep each value in a register, and the work inside the loop.
[[gnu::target("avx512f,avx512vnni")]] std::int64_t avx512_vnni_peak() {
  __m512i sums[kSums] = {};
  __m512i operand = _mm512_set1_epi8(3);
  for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll 16
    for (__m512i& sum : sums) {
      asm volatile("vpdpbusd %1, %1, %0" : "+v"(sum) : "v"(operand));
    }
  }
  return std::int64_t{kRounds} * kSums * sizeof operand;
}

[[gnu::target("avx2")]] std::int64_t avx2_peak() {
  __m256i sums[kSums] = {};
  __m256i operand = _mm256_set1_epi8(3);
  for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll 16
    for (__m256i& sum : sums) {
      asm volatile("" : "+x"(operand));
      const __m256i pairs = _mm256_maddubs_epi16(operand, operand);
      sum = _mm256_add_epi32(sum, _mm256_madd_epi16(pairs, operand));
      asm volatile("" : "+x"(sum));
    }
  }
  return std::int64_t{kRounds} * kSums * sizeof operand;
}

}  // namespace

std::int64_t run_at_peak(KernelPath path) {
  if (path == KernelPath::kAvx512Vnni) return avx512_vnni_peak();
  return path == KernelPath::kAvx2 ? avx2_peak() : 0;
}

}  // namespace freckle::bench
#else
std::int64_t freckle::bench::run_at_peak(KernelPath /*path*/) { return 0; }
#endif
