file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(threadlat_core STATIC ${sources})
target_link_libraries(threadlat_core PUBLIC threadlat_platform PRIVATE PkgConfig::HWLOC nlohmann_json::nlohmann_json)
threadlat_precompile(threadlat_core)

if(THREADLAT_SANITIZE)
    set(build sanitizer)
else()
    set(build "$<IF:$<CONFIG:Release,RelWithDebInfo,MinSizeRel,None>,release,debug>")
endif()
set_source_files_properties(engine/machine.cpp PROPERTIES COMPILE_DEFINITIONS
    "THREADLAT_BUILD=\"${build}\";THREADLAT_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\"")

# A timed loop of a few instructions runs at half speed if it straddles a fetch boundary.
if(NOT MSVC)
    set_source_files_properties(suites/contention.cpp suites/c2c.cpp suites/queue.cpp suites/busy_work.cpp
        suites/contended.cpp PROPERTIES COMPILE_OPTIONS -falign-loops=32)
endif()
