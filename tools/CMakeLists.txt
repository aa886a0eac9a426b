# Three translation units: the parser, the networks, and the commands, which share most of their headers.
file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS mrc/*.cpp)
add_executable(mrc ${command_sources})
set_target_properties(mrc PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(mrc/main.cpp mrc/cpu_engine.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(mrc PRIVATE mrc::mrc CLI11::CLI11 ${CMAKE_DL_LIBS})
target_include_directories(mrc PRIVATE mrc)
target_include_directories(mrc SYSTEM PRIVATE ${MRC_STB_INCLUDE_DIR})

# The command looks for its priors and its CUDA module beside the folder that it is in.
set_target_properties(mrc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(GLOB priors CONFIGURE_DEPENDS ${MRC_PRIORS_DIR}/*.safetensors)
foreach(prior ${priors})
  cmake_path(GET prior FILENAME name)
  configure_file(${prior} ${PROJECT_BINARY_DIR}/share/mrc/priors/${name} COPYONLY)
endforeach()

# Draws the pictures in docs/method.md. It runs for seconds, so it is optimised only as far as is quick to compile.
add_executable(draw_method draw_method.cpp)
target_link_libraries(draw_method PRIVATE mrc::mrc)
target_include_directories(draw_method SYSTEM PRIVATE ${MRC_STB_INCLUDE_DIR})
target_compile_options(draw_method PRIVATE -Og)

if(MRC_CUDA)
  add_library(cuda_engine MODULE mrc/cuda_engine.cu)
  target_link_libraries(cuda_engine PRIVATE mrc::cuda)
  set_target_properties(cuda_engine PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/mrc EXPORT_COMPILE_COMMANDS OFF)
endif()
