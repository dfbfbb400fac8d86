# The JavaScript module: the C interface as WebAssembly, and the files that wrap it.
set_target_properties(freckle freckle_c PROPERTIES POSITION_INDEPENDENT_CODE OFF)

set(functions last_error keypoint_name blendshape_name model_parse model_built_in model_credits
              model_kernel_path default_options tracker_create tracker_set_min_score
              tracker_set_smoothing_strength track tracker_details tracker_recentre tracker_reset
              default_predictor_options predictor_create find predictor_details)
list(TRANSFORM functions PREPEND _freckle_)
list(JOIN functions "," functions)

# Links the kernel path that needs relaxed SIMD: see kernels/dispatch.cpp.
add_library(freckle_wasm_dot INTERFACE)
target_link_options(freckle_wasm_dot INTERFACE LINKER:--undefined=_ZN7freckle15kWasmDotKernelsE)

function(freckle_web_module name)
  add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/no_main.cpp)
  target_link_libraries(${name} PRIVATE freckle_c ${ARGN})
  target_link_options(${name} PRIVATE --no-entry -sEXPORT_ES6 -sALLOW_MEMORY_GROWTH -sFILESYSTEM=0
                      -sSTACK_SIZE=1MB -sINITIAL_HEAP=4MB -sINCOMING_MODULE_JS_API=[]
                      -sEXPORTED_FUNCTIONS=_malloc,_free,${functions}
                      -sEXPORTED_RUNTIME_METHODS=HEAPU8,HEAP32,HEAPF32,UTF8ToString)
  install(FILES $<TARGET_FILE:${name}> $<TARGET_FILE_DIR:${name}>/${name}.wasm DESTINATION .)
endfunction()

file(CONFIGURE OUTPUT no_main.cpp CONTENT "")
freckle_web_module(runtime-wasm)
freckle_web_module(runtime-wasm-dot freckle_wasm_dot)

configure_file(package.json.in package.json @ONLY)
install(FILES faces.js freckle.d.ts freckle.js pixels.js runtime.js NOTICE
              ${CMAKE_CURRENT_BINARY_DIR}/package.json ${PROJECT_SOURCE_DIR}/LICENSE
              ${PROJECT_SOURCE_DIR}/packaging/TERMS DESTINATION .)
install(FILES ${PROJECT_SOURCE_DIR}/models/LICENSE DESTINATION models)
