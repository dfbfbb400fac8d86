// The instruction sets that the runtime can use. All give the same bits.
#pragma once

#include <string_view>
#include <vector>

namespace freckle {

enum class KernelPath { kPortable, kAvx2, kAvxVnni, kAvx512Vnni, kNeon, kNeonDot, kWasm, kWasmDot };

// "portable", "avx2", "avx-vnni", "avx512-vnni", "neon", "neon-dot", "wasm" or "wasm-dot".
std::string_view name_of(KernelPath path);

// Those that this CPU runs, slowest first.
std::vector<KernelPath> supported_kernel_paths();

// Throws Error if the name is unknown or this CPU cannot run the path.
KernelPath kernel_path_named(std::string_view name);

// The path that the environment variable FRECKLE_KERNEL names, or else the fastest.
KernelPath default_kernel_path();

}  // namespace freckle
