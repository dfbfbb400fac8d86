# The kernels' own tests, for Node to run on both WebAssembly paths.
freckle_test(wasm_kernel_test SOURCES ../runtime/network_test.cpp ../runtime/sampler_test.cpp
             LIBRARIES freckle_internal freckle_wasm_dot)
target_link_options(wasm_kernel_test PRIVATE -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
