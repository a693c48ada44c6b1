# Warnings and sanitizers for all of our own targets.
add_library(threadlat_options INTERFACE)
target_include_directories(threadlat_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(threadlat_options INTERFACE THREADLAT_VERSION="${PROJECT_VERSION}")

if(MSVC)
    target_compile_options(threadlat_options INTERFACE /W4 /permissive- /utf-8 /bigobj /wd4324 $<$<BOOL:${THREADLAT_WERROR}>:/WX>)
else()
    # Designated initialisers leave members to their defaults on purpose.
    target_compile_options(threadlat_options INTERFACE -Wall -Wextra -Wpedantic -Wconversion
        $<$<NOT:$<BOOL:${THREADLAT_UNITY}>>:-Wshadow>
        -Wno-missing-field-initializers $<$<BOOL:${THREADLAT_WERROR}>:-Werror>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # False alarms inside std::string's operator+ (GCC bug 105329).
    target_compile_options(threadlat_options INTERFACE -Wno-restrict)
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    # Atomics that are too wide to be lock-free are among the things measured.
    target_compile_options(threadlat_options INTERFACE -Wno-atomic-alignment)
endif()
if(WIN32)
    target_compile_definitions(threadlat_options INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN)
    if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang) # Zig defines it, to the same Windows 10.
        target_compile_definitions(threadlat_options INTERFACE _WIN32_WINNT=0x0A00)
    else() # With MSVC these iterators are no pointers. libc++ can be as strict.
        target_compile_definitions(threadlat_options INTERFACE _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY
            _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW)
    endif()
endif()
if(THREADLAT_SANITIZE)
    target_compile_options(threadlat_options INTERFACE -fsanitize=${THREADLAT_SANITIZE} -fno-sanitize-recover=all
        -fno-omit-frame-pointer)
    target_link_options(threadlat_options INTERFACE -fsanitize=${THREADLAT_SANITIZE})
    target_compile_definitions(threadlat_options INTERFACE _GLIBCXX_ASSERTIONS THREADLAT_SANITIZED)
endif()

# A timed loop of a few instructions runs at half speed if it straddles a fetch boundary.
if(NOT MSVC)
    set(timed_loop_options -falign-loops=32)
endif()

# Parsing these once saves about a third of the build.
function(threadlat_precompile target)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <deque> <filesystem> <functional> <map> <memory>
        <numeric> <optional> <set> <span> <string> <variant> <vector> <fmt/format.h> ${ARGN})
endfunction()

# Compiles each folder of a target as one file, in under half the time, but makes a rebuild after an edit slower. Files
# then see each other's private names, so it is left to clang-tidy to check for shadowed ones.
function(threadlat_unify target)
    if(NOT THREADLAT_UNITY)
        return()
    endif()
    get_target_property(sources ${target} SOURCES)
    foreach(source ${sources})
        file(REAL_PATH "${source}" path)
        cmake_path(GET path PARENT_PATH folder)
        cmake_path(GET folder FILENAME name)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${name}")
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()
