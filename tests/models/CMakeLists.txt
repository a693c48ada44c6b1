add_library(threadlat_model_machines STATIC contention.cpp machines.cpp model_run.cpp moment.cpp reports.cpp slices.cpp)
target_link_libraries(threadlat_model_machines PUBLIC threadlat_command)
threadlat_unify(threadlat_model_machines)

# The reports name Linux's primitives, and take long under an emulator or a sanitizer.
if(WIN32 OR CMAKE_CROSSCOMPILING OR THREADLAT_SANITIZE)
    set_target_properties(threadlat_model_machines PROPERTIES EXCLUDE_FROM_ALL ON)
    return()
endif()

add_executable(threadlat_models main.cpp)
target_link_libraries(threadlat_models PRIVATE threadlat_model_machines)

threadlat_test_program(threadlat_model_tests answers_test.cpp windows_test.cpp models_test.cpp)
target_link_libraries(threadlat_model_tests PRIVATE threadlat_model_machines GTest::gtest_main)
