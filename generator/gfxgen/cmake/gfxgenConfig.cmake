# For find_package: gives gfxgen_add_library, which runs the installed program.

include("${CMAKE_CURRENT_LIST_DIR}/gfxgenAddLibrary.cmake")

# A source tree that the project has added is not to be replaced by whatever is installed.
get_property(_gfxgen_chosen GLOBAL PROPERTY _GFXGEN_COMMAND SET)
if(_gfxgen_chosen)
  return()
endif()

# The program that belongs to this package comes first: in its environment, or in a checkout's.
find_program(GFXGEN_EXECUTABLE gfxgen
  HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../../../bin" "${CMAKE_CURRENT_LIST_DIR}/../../../.venv/bin")
if(NOT GFXGEN_EXECUTABLE)
  set(gfxgen_FOUND FALSE)
  set(gfxgen_NOT_FOUND_MESSAGE "The gfxgen program was not found. Put it on PATH, or set GFXGEN_EXECUTABLE.")
  return()
endif()

set_property(GLOBAL PROPERTY _GFXGEN_COMMAND "${GFXGEN_EXECUTABLE}")
set_property(GLOBAL PROPERTY _GFXGEN_SOURCES "${GFXGEN_EXECUTABLE}")
