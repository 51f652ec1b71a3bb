# Finds the libraries and the compiler as an engine's build does.
cmake_minimum_required(VERSION 3.16)
project(client CXX)

find_package(glslang 14 CONFIG REQUIRED)
find_package(SPIRV-Tools-opt CONFIG REQUIRED)
find_package(shaderc CONFIG REQUIRED)
find_package(Threads REQUIRED)

file(WRITE "${CMAKE_BINARY_DIR}/empty.comp" "#version 450\nvoid main() {}\n")
add_custom_command(OUTPUT empty.spv COMMAND glslang::glslang-standalone -V empty.comp -o empty.spv)
add_executable(client client.cpp empty.spv)
target_link_libraries(client glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-opt shaderc::shaderc Threads::Threads)
