# gfxgen_add_library(name [NAMESPACE ns] [ARCHS a...] [WAVE_SIZE auto|32|64] [HEADERS h...] [SPEC_DIRS d...]
#                    [TEMPLATE_DIR d] [COHERENCE_STYLE ck|ck_tile] [SINGLE_HEADER] [CONFIG file]
#                    [LICENSE_HEADER file] [INSTALL folder])
#
# Makes an interface target whose include path has the generated headers. INSTALL installs them in that folder
# under the prefix, which is then the include path of the exported target.

cmake_policy(SET CMP0057 NEW)

set(GFXGEN_WAVE_SIZE "" CACHE STRING "The wave size of generated headers: auto, 32 or 64. Empty means auto.")
set_property(CACHE GFXGEN_WAVE_SIZE PROPERTY STRINGS "" auto 32 64)

function(_gfxgen_project_archs result command)
  set(archs "")
  foreach(variable CMAKE_HIP_ARCHITECTURES GPU_TARGETS AMDGPU_TARGETS)
    if(${variable})
      list(APPEND archs ${${variable}})
    endif()
  endforeach()
  if(CMAKE_CUDA_ARCHITECTURES)
    # CMake's own default may be older than any that gfxgen serves, and the project then sets each target's.
    execute_process(COMMAND ${command} list --no-config OUTPUT_VARIABLE known)
    foreach(arch IN LISTS CMAKE_CUDA_ARCHITECTURES)
      string(REGEX MATCH "^[0-9]+" number "${arch}")
      if(arch MATCHES "^all" OR (number AND NOT known MATCHES "_${number}[ \n]"))
        set(arch nvidia)
      endif()
      list(APPEND archs "${arch}")
    endforeach()
  elseif(archs AND CMAKE_CUDA_COMPILER)
    list(APPEND archs nvidia)
  endif()
  set(${result} "${archs}" PARENT_SCOPE)
endfunction()

function(gfxgen_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG
    "SINGLE_HEADER" "NAMESPACE;WAVE_SIZE;TEMPLATE_DIR;COHERENCE_STYLE;CONFIG;LICENSE_HEADER;INSTALL"
    "ARCHS;HEADERS;SPEC_DIRS")
  get_property(command GLOBAL PROPERTY _GFXGEN_COMMAND)
  get_property(sources GLOBAL PROPERTY _GFXGEN_SOURCES)
  if("INSTALL" IN_LIST ARG_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "gfxgen_add_library: INSTALL needs a folder, such as include/mylib")
  endif()
  if(ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gfxgen_add_library: unknown arguments: ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT ARG_ARCHS)
    _gfxgen_project_archs(ARG_DEFAULT_ARCHS "${command}")
  endif()
  foreach(list ARG_ARCHS ARG_DEFAULT_ARCHS)
    if("native" IN_LIST ${list})
      execute_process(COMMAND ${command} generate --no-config --arch=native --list-outputs
        RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
      if(NOT status EQUAL 0)
        message(STATUS "gfxgen: 'native' found no GPU that gfxgen knows, so ${name} serves every target")
        set(${list} all)
      endif()
    endif()
  endforeach()
  if(NOT ARG_WAVE_SIZE)
    set(ARG_WAVE_SIZE ${GFXGEN_WAVE_SIZE})
  endif()

  set(flags "")
  foreach(option ARCHS DEFAULT_ARCHS HEADERS NAMESPACE WAVE_SIZE COHERENCE_STYLE SPEC_DIRS TEMPLATE_DIR CONFIG
                 LICENSE_HEADER)
    string(TOLOWER "${option}" flag)
    string(REPLACE "_" "-" flag "${flag}")
    string(REGEX REPLACE "s$" "" flag "${flag}")
    foreach(value IN LISTS ARG_${option})
      if(option MATCHES "DIR|CONFIG|LICENSE")
        get_filename_component(value "${value}" ABSOLUTE)
      endif()
      list(APPEND flags "--${flag}=${value}")
    endforeach()
  endforeach()
  if(NOT ARG_CONFIG)
    # The build tree may be inside a repository whose config file is for other headers.
    list(APPEND flags --no-config)
  endif()
  if(ARG_SINGLE_HEADER)
    list(APPEND flags --single-header)
  endif()

  # Generated now and not by a build rule, so that editors and try_compile see the headers before any build.
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/gfxgen/${name}")
  file(MAKE_DIRECTORY "${folder}")
  execute_process(
    COMMAND ${command} generate -o include --depfile inputs.d --no-check --no-list-outputs ${flags}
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
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rule} ${sources})

  add_library(${name} INTERFACE)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}/include>")
  target_compile_features(${name} INTERFACE cxx_std_17)
  if(ARG_INSTALL)
    install(DIRECTORY "${folder}/include/" DESTINATION "${ARG_INSTALL}")
    target_include_directories(${name} INTERFACE "$<INSTALL_INTERFACE:${ARG_INSTALL}>")
  endif()
endfunction()
