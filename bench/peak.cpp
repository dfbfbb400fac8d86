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

[[gnu::target("avx2")]] std::int64_t avx_vnni_peak() {
  __m256i sums[kSums] = {};
  __m256i operand = _mm256_set1_epi8(3);
  for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll 16
    for (__m256i& sum : sums) {
      asm volatile("%{vex%} vpdpbusd %1, %1, %0" : "+x"(sum) : "x"(operand));
    }
  }
  return std::int64_t{kRounds} * kSums * sizeof operand;
}

// Its sums are never widened from 16 bits, so no real layer can reach this.
[[gnu::target("avx2")]] std::int64_t avx2_peak() {
  __m256i sums[kSums] = {};
  __m256i operand = _mm256_set1_epi8(3);
  for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll 16
    for (__m256i& sum : sums) {
      asm volatile("" : "+x"(operand));
      sum = _mm256_add_epi16(sum, _mm256_maddubs_epi16(operand, operand));
      asm volatile("" : "+x"(sum));
    }
  }
  return std::int64_t{kRounds} * kSums * sizeof operand;
}

}  // namespace

std::int64_t run_at_peak(KernelPath path) {
  if (path == KernelPath::kAvx512Vnni) return avx512_vnni_peak();
  if (path == KernelPath::kAvxVnni) return avx_vnni_peak();
  return path == KernelPath::kAvx2 ? avx2_peak() : 0;
}

}  // namespace freckle::bench
#else
std::int64_t freckle::bench::run_at_peak(KernelPath /*path*/) { return 0; }
#endif
