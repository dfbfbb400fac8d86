find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBLO REQUIRED IMPORTED_TARGET liblo)

function(freckle_app_test name)
  freckle_test(${name} ${ARGN} freckle_commands nlohmann_json::nlohmann_json)
  target_compile_definitions(${name} PRIVATE FRECKLE_BIN_DIR="$<TARGET_FILE_DIR:freckle_app>")
  add_dependencies(${name} freckle_app)
endfunction()

freckle_app_test(app_test SOURCES outputs_test.cpp web_test.cpp
                 LIBRARIES freckle_jpeg PkgConfig::LIBLO)
if(NOT FRECKLE_MODEL)
  return()
endif()
target_sources(app_test PRIVATE command_line_test.cpp predict_test.cpp program_test.cpp)

if(NOT FRECKLE_HEADLESS)
  find_package(OpenCV REQUIRED COMPONENTS core imgproc imgcodecs videoio)
  freckle_app_test(app_desktop_test SOURCES desktop_test.cpp overlay_test.cpp
                   LIBRARIES ${OpenCV_LIBS})
endif()

if(TARGET freckle_dlib)
  freckle_app_test(app_paper_model_test LABEL full SOURCES paper_model_test.cpp
                   LIBRARIES freckle_dlib)
endif()
