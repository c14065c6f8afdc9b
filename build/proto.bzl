"""C++ libraries from .proto files, made with the installed protoc."""

load("@rules_cc//cc:defs.bzl", "cc_library")

_PROTOC = "@system//:bin/protoc"

def _generate(name, src, outs, flags, tools = []):
    native.genrule(
        name = name + "_generate",
        srcs = ["//protos:sources"],
        outs = outs,
        cmd = "$(location {}) -Iprotos {} protos/{}".format(_PROTOC, flags, src),
        tools = [_PROTOC] + tools,
        visibility = ["//visibility:private"],
    )

def kiln_proto_library(name, src, deps = [], **kwargs):
    """The messages of `src`, included as "kiln/v1/NAME.pb.h"."""
    stem = src.removesuffix(".proto")
    _generate(name, src, [stem + ".pb.cc", stem + ".pb.h"], "--cpp_out=$(RULEDIR)")
    cc_library(
        name = name,
        srcs = [stem + ".pb.cc"],
        hdrs = [stem + ".pb.h"],
        includes = ["."],
        deps = deps + ["@system//:protobuf"],
        alwayslink = True,
        **kwargs
    )

def kiln_grpc_library(name, src, deps, **kwargs):
    """The services of `src`, included as "kiln/v1/NAME.grpc.pb.h".

    Args:
      name: of the cc_library.
      src: the .proto file.
      deps: the library of its messages.
      **kwargs: for cc_library.
    """
    stem = src.removesuffix(".proto") + ".grpc"
    plugin = "@system//:bin/grpc_cpp_plugin"
    _generate(
        name,
        src,
        [stem + ".pb.cc", stem + ".pb.h"],
        "--plugin=protoc-gen-grpc=$(location %s) --grpc_out=$(RULEDIR)" % plugin,
        tools = [plugin],
    )
    cc_library(
        name = name,
        srcs = [stem + ".pb.cc"],
        hdrs = [stem + ".pb.h"],
        includes = ["."],
        deps = deps + ["@system//:grpc"],
        **kwargs
    )
