if(THREADLAT_FUZZ)
    add_subdirectory(fuzz)
    return()
endif()

if(THREADLAT_GOOGLETEST) # Its source, for a cross-build.
    set(INSTALL_GTEST OFF)
    add_subdirectory("${THREADLAT_GOOGLETEST}" googletest EXCLUDE_FROM_ALL SYSTEM)
    target_compile_options(gtest PRIVATE -O0)
    target_compile_options(gmock PRIVATE -O0)
else()
    find_package(GTest REQUIRED)
endif()

include(GoogleTest)

add_library(threadlat_test_support STATIC support/synthetic.cpp)
target_link_libraries(threadlat_test_support PUBLIC threadlat_core)
target_compile_definitions(threadlat_test_support PUBLIC THREADLAT_SOURCE="${PROJECT_SOURCE_DIR}")
if(NOT MSVC)
    # Optimising tests doubles their build time, and gains nothing: they time nothing.
    target_compile_options(threadlat_test_support INTERFACE -O0)
endif()

function(threadlat_test_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE threadlat_test_support GTest::gmock GTest::gtest)
    if(MINGW)
        target_link_options(${name} PRIVATE -static)
    endif()
    if(ARGC GREATER 2) # It pays only for several files.
        threadlat_precompile(${name} <gmock/gmock.h> <random>)
        threadlat_unify(${name})
    endif()
    set(properties TIMEOUT 900 RUN_SERIAL ON LABELS ${name})
    if(CMAKE_CROSSCOMPILING) # An emulator takes long to start, so there a program is one test.
        add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
        set_tests_properties(${name} PROPERTIES ${properties})
    else()
        gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES ${properties})
    endif()
endfunction()

# All that starts threads, which ThreadSanitizer runs too.
file(GLOB sources CONFIGURE_DEPENDS platform/*.cpp core/primitives/*.cpp core/harness/*.cpp core/suites/*.cpp)
threadlat_test_program(threadlat_thread_tests support/main.cpp ${sources})

file(GLOB sources CONFIGURE_DEPENDS core/text/*.cpp core/stats/*.cpp core/topology/*.cpp core/model/*.cpp
    core/files/*.cpp core/analysis/*.cpp core/engine/*.cpp)
threadlat_test_program(threadlat_core_tests ${sources})

add_subdirectory(models)

if(THREADLAT_GUI)
    find_package(Qt6 REQUIRED COMPONENTS Test)
    file(GLOB sources CONFIGURE_DEPENDS gui/*.cpp)
    threadlat_test_program(threadlat_gui_tests ${sources})
    target_link_libraries(threadlat_gui_tests PRIVATE threadlat_gui threadlat_model_machines Qt6::Test)

    threadlat_test_program(threadlat_session_tests session/run_session_test.cpp)
    target_link_libraries(threadlat_session_tests PRIVATE threadlat_session Qt6::Test)

    threadlat_test_program(threadlat_extension_tests extension/own_suite_test.cpp)
    target_link_libraries(threadlat_extension_tests PRIVATE threadlat_command threadlat_gui Qt6::Test)

    foreach(kind gui session extension)
        add_dependencies(threadlat_${kind}_tests threadlat-gui)
    endforeach()

    add_executable(threadlat_bench bench/window_bench.cpp)
    target_link_libraries(threadlat_bench PRIVATE threadlat_gui threadlat_model_machines threadlat_test_support)
endif()

foreach(name baseline engine_bench)
    add_executable(threadlat_${name} EXCLUDE_FROM_ALL bench/${name}.cpp)
    target_link_libraries(threadlat_${name} PRIVATE threadlat_core)
endforeach()
target_sources(threadlat_engine_bench PRIVATE support/synthetic.cpp) # Not the library, which turns optimising off.
target_compile_definitions(threadlat_engine_bench PRIVATE THREADLAT_SOURCE="${PROJECT_SOURCE_DIR}")

if(NOT WIN32)
    add_library(threadlat_planted_change MODULE bench/planted_change.cpp)
    set_target_properties(threadlat_planted_change PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    add_custom_target(threadlat_followers)
    foreach(name locks pool frames)
        add_executable(follow_${name} EXCLUDE_FROM_ALL bench/followers/${name}.cpp)
        target_link_libraries(follow_${name} PRIVATE threadlat_options Threads::Threads)
        add_dependencies(threadlat_followers follow_${name})
    endforeach()
    find_program(PYTHON python3 HINTS /usr/bin REQUIRED)
    add_test(NAME threadlat_command_tests COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${PYTHON} -B -m pytest -q
        "${CMAKE_CURRENT_SOURCE_DIR}/cli")
    set_tests_properties(threadlat_command_tests PROPERTIES TIMEOUT 900 RUN_SERIAL ON
        ENVIRONMENT "THREADLAT_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};THREADLAT_SANITIZE=${THREADLAT_SANITIZE}")
endif()

if(NOT WIN32 AND NOT CMAKE_CROSSCOMPILING AND THREADLAT_GUI AND NOT THREADLAT_SANITIZE)
    add_test(NAME threadlat_library_tests COMMAND ${PYTHON} -B -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/library")
    set_tests_properties(threadlat_library_tests PROPERTIES TIMEOUT 900 RUN_SERIAL ON
        ENVIRONMENT "THREADLAT_BUILD=${PROJECT_BINARY_DIR}")
endif()
