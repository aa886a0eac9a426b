file(GLOB command_sources CONFIGURE_DEPENDS mrc/*.cpp)
add_executable(mrc ${command_sources})
target_link_libraries(mrc PRIVATE mrc::mrc CLI11::CLI11)
