# gfxgen_add_library(name [NAMESPACE ns] [ARCHS a...] [WAVE_SIZE auto|32|64] [HEADERS h...] [SPEC_DIRS d...]
#                    [TEMPLATE_DIR d] [COHERENCE_STYLE ck|ck_tile] [SINGLE_HEADER] [CONFIG file])
#
# Makes an interface target whose include path has the generated headers.

# The program that belongs to this package comes first: in its environment, or in a checkout's.
find_program(GFXGEN_EXECUTABLE gfxgen
  HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../../../bin" "${CMAKE_CURRENT_LIST_DIR}/../../../.venv/bin")
if(NOT GFXGEN_EXECUTABLE)
  set(gfxgen_FOUND FALSE)
  set(gfxgen_NOT_FOUND_MESSAGE "The gfxgen program was not found. Put it on PATH, or set GFXGEN_EXECUTABLE.")
  return()
endif()

set(GFXGEN_WAVE_SIZE "" CACHE STRING "The wave size of generated headers: auto, 32 or 64. Empty means auto.")
set_property(CACHE GFXGEN_WAVE_SIZE PROPERTY STRINGS "" auto 32 64)

function(_gfxgen_project_archs result)
  set(archs "")
  if(CMAKE_HIP_ARCHITECTURES)
    set(archs ${CMAKE_HIP_ARCHITECTURES})
  elseif(GPU_TARGETS)
    set(archs ${GPU_TARGETS})
  endif()
  if(archs MATCHES "^(native|all|all-major)$")
    set(archs "")
  elseif(archs AND CMAKE_CUDA_COMPILER)
    list(APPEND archs nvidia)
  endif()
  set(${result} "${archs}" PARENT_SCOPE)
endfunction()

function(gfxgen_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG
    "SINGLE_HEADER" "NAMESPACE;WAVE_SIZE;TEMPLATE_DIR;COHERENCE_STYLE;CONFIG" "ARCHS;HEADERS;SPEC_DIRS")
  if(ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gfxgen_add_library: unknown arguments: ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT ARG_ARCHS)
    _gfxgen_project_archs(ARG_ARCHS)
  endif()
  if(NOT ARG_WAVE_SIZE)
    set(ARG_WAVE_SIZE ${GFXGEN_WAVE_SIZE})
  endif()

  set(flags "")
  foreach(option ARCHS HEADERS NAMESPACE WAVE_SIZE COHERENCE_STYLE SPEC_DIRS TEMPLATE_DIR CONFIG)
    string(TOLOWER "${option}" flag)
    string(REPLACE "_" "-" flag "${flag}")
    string(REGEX REPLACE "s$" "" flag "${flag}")
    foreach(value IN LISTS ARG_${option})
      if(option MATCHES "DIR|CONFIG")
        get_filename_component(value "${value}" ABSOLUTE)
      endif()
      list(APPEND flags "--${flag}=${value}")
    endforeach()
  endforeach()
  if(ARG_SINGLE_HEADER)
    list(APPEND flags --single-header)
  endif()

  # Generated now and not by a build rule, so that editors and try_compile see the headers before any build.
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/gfxgen/${name}")
  file(MAKE_DIRECTORY "${folder}")
  execute_process(
    COMMAND "${GFXGEN_EXECUTABLE}" generate -o include --depfile inputs.d --no-check --no-list-outputs ${flags}
    WORKING_DIRECTORY "${folder}" RESULT_VARIABLE status OUTPUT_QUIET)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "gfxgen could not generate ${name} (${status})")
  endif()

  # The build configures again when an input changes, or when a header is edited or removed.
  file(READ "${folder}/inputs.d" rule)
  string(STRIP "${rule}" rule)
  string(REGEX REPLACE ": \\\\\n  | \\\\\n  " ";" rule "${rule}")
  string(REGEX REPLACE "([^\\\\]) " "\\1;" rule "${rule}")
  string(REGEX REPLACE "\\\\([ #])" "\\1" rule "${rule}")
  string(REPLACE "$$" "$" rule "${rule}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rule} "${GFXGEN_EXECUTABLE}")

  add_library(${name} INTERFACE)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}/include>")
  target_compile_features(${name} INTERFACE cxx_std_17)
endfunction()
