# Kiln::client. The archive holds generated code, so it needs the releases of protobuf, gRPC and
# Abseil that it was built with. pkg-config would take half a minute to find them.

find_package(absl 20220623 EXACT QUIET CONFIG)
find_package(OpenSSL QUIET COMPONENTS Crypto)
find_path(KILN_PROTOBUF_HEADERS google/protobuf/message.h)
find_library(KILN_PROTOBUF_LIBRARY libprotobuf.so.32)
find_library(KILN_GRPC_LIBRARY libgrpc++.so.1.51)
find_library(KILN_GPR_LIBRARY libgpr.so.29)

set(Kiln_client_FOUND TRUE)
foreach(_kiln_need IN ITEMS absl_FOUND OpenSSL_FOUND KILN_PROTOBUF_HEADERS KILN_PROTOBUF_LIBRARY
                            KILN_GRPC_LIBRARY KILN_GPR_LIBRARY)
  if(NOT ${_kiln_need})
    set(Kiln_client_FOUND FALSE)
    string(CONCAT Kiln_NOT_FOUND_MESSAGE
           "Kiln::client needs gRPC 1.51, protobuf 3.21, Abseil 20220623 and OpenSSL. "
           "On Debian 12: apt install libabsl-dev libgrpc++-dev libprotobuf-dev libssl-dev")
  endif()
endforeach()

if(Kiln_client_FOUND AND NOT TARGET Kiln::client)
  add_library(Kiln::client STATIC IMPORTED)
  set_target_properties(Kiln::client PROPERTIES IMPORTED_LINK_INTERFACE_LANGUAGES CXX
                        IMPORTED_LOCATION "${_kiln_root}/lib/kiln/libkiln_client.a")
  target_compile_features(Kiln::client INTERFACE cxx_std_20)
  target_include_directories(Kiln::client INTERFACE "${_kiln_root}/include"
                             "${KILN_PROTOBUF_HEADERS}")
  target_link_libraries(
    Kiln::client INTERFACE "${KILN_GRPC_LIBRARY}" "${KILN_GPR_LIBRARY}" "${KILN_PROTOBUF_LIBRARY}"
    absl::statusor absl::str_format absl::synchronization OpenSSL::Crypto)
endif()
