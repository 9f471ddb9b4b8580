# libFuzzer targets for the parsers. They need clang, and are best built with MUSTER_SANITIZE.
target_compile_options(muster_objects PRIVATE -fsanitize=fuzzer-no-link)
target_link_options(muster_objects INTERFACE -fsanitize=fuzzer-no-link)

add_custom_target(muster_fuzz)
foreach(name IN ITEMS documents scalars scenario spark tables)
  add_executable(fuzz_${name} ${name}.cpp)
  target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE muster_objects)
  add_dependencies(muster_fuzz fuzz_${name})
endforeach()
