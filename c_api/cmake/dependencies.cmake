# Finds the wheels of bindgen's `core` extra. For each, WHEEL_<name> is the folder that it is installed in,
# and INFO_<name> is its .dist-info folder.

if(NOT Python_EXECUTABLE)
  find_package(Python REQUIRED COMPONENTS Interpreter)
endif()

set(wheels apache-tvm-ffi nlohmann-json patchelf pythran scipy-openblas32)
execute_process(
  COMMAND "${Python_EXECUTABLE}" "${CMAKE_CURRENT_LIST_DIR}/locate.py" ${wheels}
  OUTPUT_VARIABLE places COMMAND_ERROR_IS_FATAL ANY)
foreach(wheel IN LISTS wheels)
  list(POP_FRONT places WHEEL_${wheel} metadata)
  if(metadata)
    cmake_path(GET metadata PARENT_PATH INFO_${wheel})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${metadata}")
  else()
    list(APPEND missing ${wheel})
  endif()
endforeach()
if(missing)
  list(JOIN missing ", " missing)
  message(FATAL_ERROR "${Python_EXECUTABLE} lacks ${missing}. In a clone of bindgen, run pip install '.[core]'")
endif()

include_directories(SYSTEM
  "${WHEEL_pythran}/pythran"
  "${WHEEL_pythran}/pythran/pythonic/numpy/fft"
  "${WHEEL_apache-tvm-ffi}/tvm_ffi/include"
  "${WHEEL_nlohmann-json}/nlohmann_json/include")
