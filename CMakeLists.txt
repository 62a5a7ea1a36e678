# For FetchContent and add_subdirectory: gives gfxgen_add_library, which runs this very source tree.
cmake_minimum_required(VERSION 3.18)
project(gfxgen LANGUAGES NONE)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(python "${Python3_EXECUTABLE}")
set(from_here "${CMAKE_COMMAND}" -E env "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/generator")

# A Python that lacks gfxgen's dependencies is left as it is. They go into an environment in the build tree.
set(check -c "import click, jinja2, yaml\nclick.progressbar(length=1, hidden=True)")
execute_process(COMMAND "${python}" ${check} RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
if(missing)
  set(python "${CMAKE_CURRENT_BINARY_DIR}/venv/bin/python")
  execute_process(COMMAND "${python}" ${check} RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
endif()
if(missing)
  message(STATUS "gfxgen: installing its Python dependencies in ${CMAKE_CURRENT_BINARY_DIR}/venv")
  execute_process(COMMAND "${Python3_EXECUTABLE}" -m venv "${CMAKE_CURRENT_BINARY_DIR}/venv")
  execute_process(COMMAND "${python}" -m pip install --quiet "${CMAKE_CURRENT_SOURCE_DIR}" RESULT_VARIABLE missing)
endif()
if(missing)
  message(FATAL_ERROR "gfxgen needs the Python packages click, jinja2 and pyyaml, and could not install them. "
    "Set Python3_EXECUTABLE to a Python that has them.")
endif()

file(GLOB_RECURSE sources "${CMAKE_CURRENT_SOURCE_DIR}/generator/*.py")
set_property(GLOBAL PROPERTY _GFXGEN_COMMAND ${from_here} "${python}" -B -m gfxgen)
set_property(GLOBAL PROPERTY _GFXGEN_SOURCES ${sources})
include("${CMAKE_CURRENT_SOURCE_DIR}/generator/gfxgen/cmake/gfxgenAddLibrary.cmake")
