# Writes THIRD-PARTY-NOTICES.txt, which `bindgen package` ships beside the libraries.

set(notices "ndcore contains, or is shipped with, the software below.\n")

# Appends a file's text, or with a third argument only the comment that the file starts with.
function(add_notice title file)
  file(READ "${file}" text)
  if(ARGN)
    string(FIND "${text}" "*/" end)
    string(SUBSTRING "${text}" 0 ${end} text)
    string(APPEND text "*/\n")
  endif()
  set(notices "${notices}\n======== ${title} ========\n\n${text}" PARENT_SCOPE)
endfunction()

add_notice("OpenBLAS, LAPACK and the GCC runtime" "${INFO_scipy-openblas32}/licenses/LICENSE.txt")
# The wheel's licence file has the library's terms, but names only who packaged it.
add_notice("JSON for Modern C++" "${INFO_nlohmann-json}/licenses/LICENSE")
file(GLOB_RECURSE headers "${WHEEL_nlohmann-json}/nlohmann_json/include/*.hpp")
foreach(header IN LISTS headers)
  file(STRINGS "${header}" lines REGEX "SPDX-FileCopyrightText" ENCODING UTF-8)
  list(APPEND holders ${lines})
endforeach()
list(TRANSFORM holders REPLACE "^.*SPDX-FileCopyrightText:" "Copyright (c)")
list(REMOVE_DUPLICATES holders)
list(JOIN holders "\n" holders)
string(APPEND notices "\n${holders}\n")
add_notice("pocketfft" "${WHEEL_pythran}/pythran/pythonic/numpy/fft/pocketfft.hpp" COMMENT)
add_notice("xsimd, under the same three clauses as pocketfft" "${WHEEL_pythran}/pythran/xsimd/xsimd.hpp" COMMENT)
add_notice("DLPack" "${WHEEL_apache-tvm-ffi}/tvm_ffi/include/dlpack/dlpack.h" COMMENT)
add_notice("DLPack's licence" "${INFO_apache-tvm-ffi}/licenses/LICENSE")
file(WRITE "${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES.txt" "${notices}")
