# The target `openblas`: a copy of the wheel's library, which holds its Fortran runtime, beside the core.
# SciPy loads the same library under the same names, so the copy has a soname and symbols of its own.
# Sources still write `scipy_cblas_dgemm`: the <cblas.h> and <lapacke.h> made here rename it.

set(blas "${WHEEL_scipy-openblas32}/scipy_openblas32")
set(original "${blas}/lib/libscipy_openblas.so")
set(copy "${PROJECT_BINARY_DIR}/libndcore_openblas.so")
set(made "${PROJECT_BINARY_DIR}/openblas")

execute_process(
  COMMAND "${CMAKE_NM}" --dynamic --defined-only --portability "${original}"
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE " [^\n]*" "" symbols "${symbols}")
string(REGEX REPLACE "([^\n]+)" "\\1 ndcore_\\1" renames "${symbols}")
# The core has the only thread pool, and keeps OpenBLAS to one thread. OpenBLAS would still start its own
# as it loads, so in the copy these two calls just succeed.
string(APPEND renames "pthread_create pthread_yield\npthread_join pthread_yield\n")
string(REGEX MATCHALL "scipy_[^\n]+\n" public "${symbols}")
list(TRANSFORM public REPLACE "([^\n]+)" "#define \\1 ndcore_\\1")
list(JOIN public "" defines)
file(CONFIGURE OUTPUT "${made}/renames" CONTENT "${renames}")
file(CONFIGURE OUTPUT "${made}/openblas_names.h" CONTENT "#pragma once\n${defines}")
foreach(header cblas.h lapacke.h)
  file(CONFIGURE OUTPUT "${made}/${header}" CONTENT "#include <openblas_names.h>\n#include_next <${header}>\n")
endforeach()
include_directories(SYSTEM "${made}" "${blas}/include")

cmake_path(GET Python_EXECUTABLE PARENT_PATH scripts)
find_program(PATCHELF patchelf HINTS "${scripts}" "${WHEEL_patchelf}/../../../bin" REQUIRED)
add_custom_command(
  OUTPUT "${copy}"
  COMMAND "${PATCHELF}" --rename-dynamic-symbols "${made}/renames" --output "${made}/renamed.so" "${original}"
  COMMAND "${PATCHELF}" --set-soname libndcore_openblas.so "${made}/renamed.so"
  COMMAND "${CMAKE_COMMAND}" -E rename "${made}/renamed.so" "${copy}"
  DEPENDS "${original}" "${made}/renames"
  COMMENT "Renaming OpenBLAS"
  VERBATIM)
add_custom_target(rename_openblas DEPENDS "${copy}")
add_library(openblas SHARED IMPORTED)
set_target_properties(openblas PROPERTIES IMPORTED_LOCATION "${copy}" IMPORTED_SONAME libndcore_openblas.so)
add_dependencies(openblas rename_openblas)
