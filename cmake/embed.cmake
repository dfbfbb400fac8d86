# freckle_embed(TARGET FILE FUNCTION) compiles FILE into TARGET, behind
#   std::span<const std::byte> freckle::embedded::FUNCTION();
# An empty FILE gives an empty span.
function(freckle_embed target file function)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp)
  if(file)
    get_filename_component(file "${file}" ABSOLUTE)
  endif()
  # Names the file, so that choosing another one rebuilds even if it is older.
  file(CONFIGURE OUTPUT ${source}.input CONTENT "${file}" @ONLY)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} "-DINPUT=${file}" -DOUTPUT=${source} -DFUNCTION=${function} -P
            ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${file} ${source}.input ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  set(hex "")
  if(INPUT)
    file(READ "${INPUT}" hex HEX)
  endif()
  # One string literal compiles far faster than a list of numbers.
  string(REGEX REPLACE ".." "\\\\x\\0" escaped "${hex}")
  file(WRITE "${OUTPUT}" "#include <cstddef>
#include <span>
namespace freckle::embedded {
std::span<const std::byte> ${FUNCTION}() {
  static const char kBytes[] = \"${escaped}\";
  return std::as_bytes(std::span(kBytes, sizeof kBytes - 1));
}
}
")
endif()
