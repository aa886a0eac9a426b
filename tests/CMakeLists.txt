add_library(mrc_test_main STATIC main.cpp)
target_include_directories(mrc_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(mrc_test_main PUBLIC mrc::mrc Catch2::Catch2)

# One program for each folder of tests.
function(mrc_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE mrc_test_main)
  add_test(NAME ${folder} COMMAND test_${folder})
endfunction()
mrc_add_tests(io)
