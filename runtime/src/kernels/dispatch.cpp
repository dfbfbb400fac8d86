// Which kernel paths this build has, and which of them this CPU runs.
#include <array>
#include <cstdlib>
#include <string>

#include "freckle/error.h"
#include "kernels/kernels.h"

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__linux__) && (defined(__aarch64__) || defined(__arm__))
#include <sys/auxv.h>
#endif

namespace freckle {

#if defined(__wasm__)
// WebAssembly cannot ask what the browser runs, so the linker chooses: unless it is told to take
// this path, its address is null.
[[gnu::weak]] extern const Kernels kWasmDotKernels;
#endif

namespace {

constexpr std::array<std::string_view, 8> kNames = {
    "portable", "avx2", "avx-vnni", "avx512-vnni", "neon", "neon-dot", "wasm", "wasm-dot"};

#if defined(__x86_64__)
struct X86Features {
  bool avx2 = false;
  bool avx_vnni = false;
  bool avx512_vnni = false;
};

// Not __builtin_cpu_supports: Clang 14's does not know AVX-VNNI, and zig's cannot be linked.
X86Features read_x86_features() {
  enum Register { kEax, kEbx, kEcx, kEdx };
  const auto has = [](unsigned leaf, unsigned subleaf, Register word, unsigned bits) {
    std::array<unsigned, 4> words{};
    __get_cpuid_count(leaf, subleaf, &words[kEax], &words[kEbx], &words[kEcx], &words[kEdx]);
    return (words[word] & bits) == bits;
  };
  if (!has(1, 0, kEcx, bit_OSXSAVE)) return {};

  // Wide registers are usable only if the operating system saves them.
  constexpr unsigned kAvxState = 0x06;
  constexpr unsigned kAvx512State = 0xE0;
  unsigned saved = 0;
  asm volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  if ((saved & kAvxState) != kAvxState || !has(7, 0, kEbx, bit_AVX2)) return {};
  return {.avx2 = true,
          .avx_vnni = has(7, 1, kEax, bit_AVXVNNI),
          .avx512_vnni = (saved & kAvx512State) == kAvx512State &&
                         has(7, 0, kEcx, bit_AVX512VNNI | bit_AVX512VBMI)};
}
#endif

// Null if this CPU cannot run them.
const Kernels* find_kernels(KernelPath path) {
#if defined(__x86_64__)
  static const X86Features kCpu = read_x86_features();  // Asking is slow in a virtual machine.
  if (path == KernelPath::kAvx2 && kCpu.avx2) return &kAvx2Kernels;
  if (path == KernelPath::kAvxVnni && kCpu.avx_vnni) return &kAvxVnniKernels;
  if (path == KernelPath::kAvx512Vnni && kCpu.avx512_vnni) return &kAvx512VnniKernels;
#elif defined(__aarch64__)
  if (path == KernelPath::kNeon) return &kNeonKernels;
#if defined(__linux__)
  if (path == KernelPath::kNeonDot && (getauxval(AT_HWCAP) & HWCAP_ASIMDDP))
    return &kNeonDotKernels;
#elif defined(__ARM_FEATURE_DOTPROD)
  if (path == KernelPath::kNeonDot) return &kNeonDotKernels;
#endif
#elif defined(__arm__) && defined(__linux__)
  if (path == KernelPath::kNeon && (getauxval(AT_HWCAP) & HWCAP_ARM_NEON)) return &kNeonKernels;
#elif defined(__wasm__)
  if (path == KernelPath::kWasm) return &kWasmKernels;
  if (path == KernelPath::kWasmDot) return &kWasmDotKernels;
#endif
  return path == KernelPath::kPortable ? &kPortableKernels : nullptr;
}

[[noreturn]] void refuse(std::string_view name) {
  std::string choices;
  for (const KernelPath path : supported_kernel_paths()) {
    choices.append(choices.empty() ? "" : ", ").append(name_of(path));
  }
  throw Error("this CPU has no kernel path '" + std::string(name) + "'; choose from " + choices);
}

}  // namespace

std::string_view name_of(KernelPath path) { return kNames.at(static_cast<std::size_t>(path)); }

std::vector<KernelPath> supported_kernel_paths() {
  std::vector<KernelPath> paths;
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    const auto path = static_cast<KernelPath>(i);
    if (find_kernels(path) != nullptr) paths.push_back(path);
  }
  return paths;
}

KernelPath kernel_path_named(std::string_view name) {
  for (const KernelPath path : supported_kernel_paths()) {
    if (name_of(path) == name) return path;
  }
  refuse(name);
}

KernelPath default_kernel_path() {
  const char* forced = std::getenv("FRECKLE_KERNEL");
  return forced != nullptr && *forced != '\0' ? kernel_path_named(forced)
                                              : supported_kernel_paths().back();
}

const Kernels& kernels_for(KernelPath path) {
  const Kernels* kernels = find_kernels(path);
  if (kernels == nullptr) refuse(name_of(path));
  return *kernels;
}

}  // namespace freckle
