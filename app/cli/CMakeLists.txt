if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    message(FATAL_ERROR "This compiler's std::atomic::wait can hang (GCC bug 106183), so it cannot build the command. "
        "Use the preset mingw or msvc. For the window alone: -DTHREADLAT_COMMAND=OFF")
endif()

add_library(threadlat_command STATIC ab.cpp arguments.cpp batch.cpp file_commands.cpp gui_launch.cpp
    library.cpp program.cpp reports.cpp results_report.cpp run_outputs.cpp terminal.cpp)
target_link_libraries(threadlat_command PUBLIC threadlat_core PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
threadlat_precompile(threadlat_command)
threadlat_unify(threadlat_command)

add_executable(threadlat main.cpp)
target_link_libraries(threadlat PRIVATE threadlat_command)
if(MINGW)
    target_link_options(threadlat PRIVATE -static)
endif()
install(TARGETS threadlat)
