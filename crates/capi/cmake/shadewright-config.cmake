# Shadewright's one library, as `shadewright::shared` and `shadewright::static`, and the means to give it other names.
# The packages of glslang, shaderc and SPIRV-Tools beside this one do that. Set SHADEWRIGHT_STATIC to link it statically.

get_filename_component(SHADEWRIGHT_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET shadewright::shared)
  add_library(shadewright::shared SHARED IMPORTED)
  add_library(shadewright::static STATIC IMPORTED)
  set_target_properties(shadewright::shared PROPERTIES IMPORTED_LOCATION "${SHADEWRIGHT_PREFIX}/@SHARED@")
  if(WIN32)
    set_target_properties(shadewright::shared PROPERTIES IMPORTED_IMPLIB "${SHADEWRIGHT_PREFIX}/lib/shadewright.lib")
  endif()
  set_target_properties(shadewright::static PROPERTIES
    IMPORTED_LOCATION "${SHADEWRIGHT_PREFIX}/@STATIC@"
    INTERFACE_LINK_LIBRARIES "@SYSTEM_LIBRARIES@")
  set_target_properties(shadewright::shared shadewright::static PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${SHADEWRIGHT_PREFIX}/include;${SHADEWRIGHT_PREFIX}/include/glslang")
endif()

function(shadewright_name_library)
  set(library shadewright::shared)
  if(SHADEWRIGHT_STATIC)
    set(library shadewright::static)
  endif()
  get_target_property(includes ${library} INTERFACE_INCLUDE_DIRECTORIES)
  foreach(name IN LISTS ARGN)
    if(NOT TARGET ${name})
      add_library(${name} INTERFACE IMPORTED)
      set_target_properties(${name} PROPERTIES INTERFACE_LINK_LIBRARIES ${library} INTERFACE_INCLUDE_DIRECTORIES "${includes}")
    endif()
  endforeach()
endfunction()

function(shadewright_name_program name program)
  if(NOT TARGET ${name})
    add_executable(${name} IMPORTED)
    set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${SHADEWRIGHT_PREFIX}/bin/${program}${CMAKE_EXECUTABLE_SUFFIX}")
  endif()
endfunction()
