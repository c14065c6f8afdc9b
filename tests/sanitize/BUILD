load("//build:instrument.bzl", "instrumented_test")

# The services' own tests, with the real worker, which is not instrumented.
_WITHOUT_GRPC = [
    "//services/async:async_test",
    "//services/cache:cache_test",
    "//services/coordinator:admission_test",
    "//services/cache:entry_test",
    "//services/cache:flights_test",
    "//services/cache:store_test",
    "//services/coordinator:coordinator_test",
    "//services/pool:pool_test",
]

_WITH_GRPC = [
    "//services/client:digest_first_test",
    "//services/server:server_test",
]

instrumented_test(
    name = "address_test",
    data = ["//:install"],
    # The prebuilt protobuf does not keep its headers' poisoning up to date.
    env = {"ASAN_OPTIONS": "allow_user_poisoning=0:detect_container_overflow=0"},
    prefixes = ["services/"],
    sanitizers = "address",
    deps = _WITHOUT_GRPC + _WITH_GRPC,
)

instrumented_test(
    name = "thread_test",
    # With this macro protobuf's maps get another layout than the prebuilt library's.
    copts = ["-U__SANITIZE_THREAD__"],
    data = ["//:install"],
    prefixes = ["services/"],
    sanitizers = "thread",
    # The prebuilt gRPC hands memory between threads in ways that the sanitizer cannot see, so each
    # call would be a race.
    deps = _WITHOUT_GRPC,
)

# The worker's own code. The plugins that it loads are not instrumented.
instrumented_test(
    name = "worker_test",
    data = ["//:install"],
    # The prebuilt LLVM and protobuf do not keep their headers' poisoning up to date.
    env = {"ASAN_OPTIONS": "allow_user_poisoning=0:detect_container_overflow=0"},
    # //tests/fuzz instruments these.
    excluded = [
        "core/decompressor",
        "core/input.cc",
        "core/inspector",
        "core/occupancy",
        "inputs/kiln_ir/",
        "inputs/llvm/nesting",
        "inputs/mlir/form",
        "inputs/mlir/nesting",
    ],
    prefixes = [
        "core/",
        "inputs/",
        "services/worker/",
    ],
    sanitizers = "address,undefined",
    deps = ["//tests/unit:unit_test"],
)
