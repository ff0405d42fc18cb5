file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(gpucensus_server STATIC ${sources})
target_link_libraries(gpucensus_server
  PUBLIC gpucensus_schema Threads::Threads
  PRIVATE deps::httplib deps::inja deps::zstd SQLiteCpp OpenSSL::Crypto)

file(GLOB migrations CONFIGURE_DEPENDS store/migrations/*.sql)
gpucensus_embed(gpucensus_server migrations ${migrations})
file(GLOB web_files CONFIGURE_DEPENDS ../web/templates/*.html ../web/*.css ../web/*.js ../web/*.svg ../schema/*.json)
gpucensus_embed(gpucensus_server web_files ${web_files})

add_executable(gpucensus-server main.cpp)
target_link_libraries(gpucensus-server PRIVATE gpucensus_server deps::cli11)
