# gpucensus_embed(TARGET FUNCTION FILE...) puts files into a binary. It defines
# `std::span<const EmbeddedFile> gpucensus::FUNCTION()`, where each file is named without its folder.
function(gpucensus_embed target function)
  set(blobs "")
  set(rows "")
  set(paths "")
  foreach(file IN LISTS ARGN)
    get_filename_component(path ${file} ABSOLUTE)
    get_filename_component(name ${file} NAME)
    string(MAKE_C_IDENTIFIER "${function}_${name}" symbol)
    string(APPEND blobs
      "asm(R\"(.pushsection .rodata\n.balign 16\n${symbol}: .incbin \"${path}\"\n${symbol}_end: .byte 0\n.popsection)\");\n"
      "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND rows "      {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    list(APPEND paths ${path})
  endforeach()
  list(LENGTH paths count)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <array>
#include "schema/embedded.hpp"
@blobs@
namespace gpucensus {
std::span<const EmbeddedFile> @function@() {
  static const std::array<EmbeddedFile, @count@> files{{
@rows@  }};
  return files;
}
}
]])
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${paths}" COMPILE_OPTIONS -fno-lto
                              SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE ${source})
endfunction()
