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
// Clang 14's __builtin_cpu_supports does not know it.
bool has_avx_vnni() {
  std::array<unsigned, 4> words{};
  __get_cpuid_count(7, 1, words.data(), &words[1], &words[2], &words[3]);
  return __builtin_cpu_supports("avx2") && (words[0] & bit_AVXVNNI) != 0;
}
#endif

// Null if this CPU cannot run them.
const Kernels* find_kernels(KernelPath path) {
#if defined(__x86_64__)
  if (path == KernelPath::kAvx2 && __builtin_cpu_supports("avx2")) return &kAvx2Kernels;
  static const bool kHasAvxVnni = has_avx_vnni();  // Asking is slow in a virtual machine.
  if (path == KernelPath::kAvxVnni && kHasAvxVnni) return &kAvxVnniKernels;
  if (path == KernelPath::kAvx512Vnni && __builtin_cpu_supports("avx512vnni") &&
      __builtin_cpu_supports("avx512vbmi")) {
    return &kAvx512VnniKernels;
  }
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
