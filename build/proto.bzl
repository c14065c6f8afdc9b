"""C++ and Python libraries from .proto files, made with the installed protoc."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load("@rules_python//python:defs.bzl", "py_library")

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

def kiln_python_library(name, srcs, services, **kwargs):
    """The messages of `srcs` and the stubs of `services`, imported as `kiln.v1.NAME_pb2[_grpc]`.

    Args:
      name: The py_library.
      srcs: The .proto files.
      services: Those of `srcs` that define a service.
      **kwargs: For py_library.
    """
    plugin = "@system//:bin/grpc_python_plugin"
    messages = [src.removesuffix(".proto") + "_pb2.py" for src in srcs]
    stubs = [src.removesuffix(".proto") + "_pb2_grpc.py" for src in services]
    for src, out in zip(srcs, messages):
        _generate(out, src, [out], "--python_out=$(RULEDIR)")
    for src, out in zip(services, stubs):
        flags = "--plugin=protoc-gen-grpc=$(location %s) --grpc_out=$(RULEDIR)" % plugin
        _generate(out, src, [out], flags, tools = [plugin])
    py_library(name = name, srcs = messages + stubs, imports = ["."], **kwargs)
