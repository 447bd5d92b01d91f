cmake_minimum_required(VERSION 3.28)
project(footfall VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)

option(FOOTFALL_TESTS "Build the tests" ON)
set(FOOTFALL_VENDOR ${PROJECT_SOURCE_DIR}/.toolchain/vendor CACHE PATH "Holds duckdb.h and crawler-user-agents.json")

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

# From the bottom up. A layer links only those above it in this list.
footfall_layer(base fmt::fmt TBB::tbb simdutf::simdutf)
footfall_layer(rows base Arrow::arrow_shared)
footfall_layer(parquet rows Parquet::parquet_shared PkgConfig::zstd)
footfall_layer(output parquet PkgConfig::utf8proc)
footfall_layer(store parquet roaring::roaring nlohmann_json::nlohmann_json)
footfall_layer(formats parquet hwy::hwy PkgConfig::re2 nlohmann_json::nlohmann_json simdjson::simdjson)
footfall_layer(read formats store PkgConfig::isal PkgConfig::zstd PkgConfig::lzma BZip2::BZip2 Iconv::Iconv
               PkgConfig::archive)
footfall_layer(index store)
footfall_layer(table index read)
footfall_layer(sql store duckdb Threads::Threads nlohmann_json::nlohmann_json)
footfall_layer(generate rows)
footfall_layer(recipe read sql PkgConfig::utf8proc tomlplusplus::tomlplusplus)
footfall_layer(source table recipe output)
footfall_layer(analysis source OpenSSL::Crypto)
footfall_layer(commands analysis generate)
footfall_layer(cli commands CLI11::CLI11 PkgConfig::editline)

include(cmake/embed.cmake)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set_source_files_properties(src/base/checksum_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
target_compile_definitions(cli PRIVATE FOOTFALL_VERSION="${PROJECT_VERSION}")

# Most of the start-up is the loader's search for symbols, library by library. The largest go first, and the many small
# ones that only those need stay out of the list.
add_executable(footfall src/main.cpp)
target_link_libraries(footfall PRIVATE cli)
target_link_options(footfall PRIVATE
  "SHELL:-Wl,--no-as-needed -lstdc++ -lc $<TARGET_FILE:duckdb> $<TARGET_FILE:Arrow::arrow_shared> $<TARGET_FILE:Parquet::parquet_shared> -Wl,--as-needed")
install(TARGETS footfall)

add_executable(footfall-resident bench/resident.cpp)
target_link_libraries(footfall-resident PRIVATE cli)
