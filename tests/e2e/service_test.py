"""kilnd's RPCs, from Python's gRPC and from grpcurl."""

import base64
import json
import queue

import grpc
from kiln.v1 import compiler_pb2

from tests.e2e import modules
from tests.e2e.harness import KilnTest, errors, request, warm_server
from tests.e2e.modules import AMD, NVIDIA
from tests.support import binaries, install, junit, process, tools
from tests.support.server import Server


def numbered(number: int, each: compiler_pb2.CompileRequest) -> compiler_pb2.CompileStreamRequest:
    return compiler_pb2.CompileStreamRequest(id=number, request=each)


class CompileTest(KilnTest):
    def assert_status(self, faulty: compiler_pb2.CompileRequest, code: grpc.StatusCode) -> None:
        with self.assertRaises(grpc.RpcError) as caught:
            warm_server().stub.Compile(faulty)
        self.assertEqual(caught.exception.code(), code)
        self.assertTrue(caught.exception.details())

    def test_each_architecture_has_its_own_outcome_in_order(self) -> None:
        architectures = ["sm_120", "gfx942", "sm_91", "sm_80"]
        results = warm_server().stub.Compile(request(NVIDIA.simple(), *architectures)).results
        self.assertEqual([result.architecture for result in results], architectures)
        self.assertEqual(
            [compiler_pb2.Outcome.Name(result.outcome) for result in results],
            [
                "OUTCOME_SUCCEEDED",
                "OUTCOME_INVALID_INPUT",
                "OUTCOME_INVALID_OPTIONS",
                "OUTCOME_SUCCEEDED",
            ],
        )
        self.assertEqual([len(result.artifacts) for result in results], [1, 0, 0, 1])
        self.assertIn("sm_80", binaries.header(self.binary_of(results[3]))["Flags"])

    def test_artifacts_come_once_each_in_the_order_of_their_kinds(self) -> None:
        outputs = [f"ARTIFACT_KIND_{kind}" for kind in ["BITCODE", "BINARY", "ASSEMBLY", "BINARY"]]
        response = warm_server().stub.Compile(request(NVIDIA.simple(), "sm_90", outputs=outputs))
        endings = [artifact.file_extension for artifact in response.results[0].artifacts]
        self.assertEqual(endings, ["cubin", "ptx", "bc"])

    def test_faulty_request_is_an_invalid_argument(self) -> None:
        sound = request(NVIDIA.simple(), "sm_90")
        self.binary_of(warm_server().stub.Compile(sound).results[0])
        field_1000 = b"\xc0\x3e\x01"
        for name, faulty in {
            "no module": compiler_pb2.CompileRequest(architectures=["sm_90"]),
            "no architecture": request(NVIDIA.simple()),
            "unknown output": request(NVIDIA.simple(), "sm_90", outputs=[99]),
            "unknown split": request(NVIDIA.simple(), "sm_90", options={"split": 99}),
            "unknown field": type(sound).FromString(sound.SerializeToString() + field_1000),
        }.items():
            with self.subTest(name):
                self.assert_status(faulty, grpc.StatusCode.INVALID_ARGUMENT)

    def test_required_fingerprint(self) -> None:
        toolchain = warm_server().stub.ListTargets(compiler_pb2.ListTargetsRequest()).toolchain
        self.assertTrue(toolchain.fingerprint)
        pinned = request(NVIDIA.simple(), "sm_90", required_fingerprint=toolchain.fingerprint)
        self.assertEqual(warm_server().stub.Compile(pinned).toolchain, toolchain)
        pinned.required_fingerprint = "another"
        self.assert_status(pinned, grpc.StatusCode.FAILED_PRECONDITION)

    def test_messages_may_exceed_grpcs_usual_4_mb(self) -> None:
        size = 5 << 20
        table = f'@table = addrspace(1) constant [{size} x i8] c"{"x" * size}"'
        body = "  store ptr addrspace(1) @table, ptr addrspace(1) %p"
        compiled = self.compile(AMD.kernel(body, rest=table), "gfx942", emit="binary")
        self.assertIn(b"x" * size, compiled.binary)

    def test_bytes_that_are_not_utf8_do_not_spoil_the_response(self) -> None:
        for name, source in {
            "syntax error": b"define \xff\xfe void",
            "undefined symbol": NVIDIA.calling('"caf\\E9"'),
        }.items():
            with self.subTest(name):
                [result] = warm_server().stub.Compile(request(source, "sm_90")).results
                self.assertEqual(result.outcome, compiler_pb2.OUTCOME_INVALID_INPUT, result)

    def test_concurrent_calls_get_their_own_answers(self) -> None:
        compile_later = warm_server().stub.Compile.future
        calls = {v: compile_later(request(AMD.simple(v), "gfx942")) for v in range(1000, 1016)}
        for value, call in calls.items():
            hsaco = self.binary_of(call.result().results[0])
            self.assertIn(hex(value), binaries.instructions(hsaco))


class StreamTest(KilnTest):
    def test_each_request_is_answered_and_failures_do_not_end_it(self) -> None:
        requests = [
            numbered(1, request("define oops", "gfx942")),
            numbered(2, request(AMD.simple())),
            numbered(3, request(AMD.simple(), "gfx942", required_fingerprint="another")),
            *(numbered(value, request(AMD.simple(value), "gfx942")) for value in range(1000, 1008)),
        ]
        answers = list(warm_server().stub.CompileStream(iter(requests)))
        self.assertCountEqual([each.id for each in answers], [each.id for each in requests])
        by_id = {answer.id: answer for answer in answers}
        self.assertEqual(errors(by_id[1].response.results[0])[0].code, "syntax-error")
        self.assertEqual(by_id[2].error.code, grpc.StatusCode.INVALID_ARGUMENT.value[0])
        self.assertEqual(by_id[3].error.code, grpc.StatusCode.FAILED_PRECONDITION.value[0])
        for value in range(1000, 1008):
            hsaco = self.binary_of(by_id[value].response.results[0])
            self.assertIn(hex(value), binaries.instructions(hsaco))

    def test_answers_come_when_ready_while_the_stream_is_open(self) -> None:
        outbox: queue.Queue[compiler_pb2.CompileStreamRequest | None] = queue.Queue()
        stream = warm_server().stub.CompileStream(
            iter(outbox.get, None), timeout=process.PATIENCE_SECONDS
        )
        self.addCleanup(outbox.put, None)
        self.addCleanup(stream.cancel)
        outbox.put(numbered(1, request(modules.HANGS, "gfx942")))
        for number in [2, 3]:
            outbox.put(numbered(number, request(AMD.simple(), "gfx942")))
            self.assertEqual(next(stream).id, number)

    def test_empty_stream_ends_well(self) -> None:
        self.assertEqual(list(warm_server().stub.CompileStream(iter([]))), [])


class GrpcurlTest(KilnTest):
    """grpcurl has no .proto files: all that it knows comes from reflection."""

    def grpcurl(self, *arguments: str, data: object = None) -> str:
        flags = ["-plaintext"] + ([] if data is None else ["-d", json.dumps(data)])
        command = [tools.grpcurl(), *flags, warm_server().address, *arguments]
        return process.run(command, env=install.environment()).check().stdout

    def test_lists_services_and_methods(self) -> None:
        services = self.grpcurl("list").split()
        self.assertLessEqual({"kiln.v1.Compiler", "grpc.health.v1.Health"}, set(services))
        methods = [
            name.rpartition(".")[2] for name in self.grpcurl("list", "kiln.v1.Compiler").split()
        ]
        self.assertLessEqual({"Compile", "CompileStream", "ListTargets"}, set(methods))

    def test_health(self) -> None:
        for service in ["", "kiln.v1.Compiler"]:
            with self.subTest(service):
                answer = self.grpcurl("grpc.health.v1.Health/Check", data={"service": service})
                self.assertEqual(json.loads(answer), {"status": "SERVING"})

    def test_list_targets(self) -> None:
        targets = json.loads(self.grpcurl("kiln.v1.Compiler/ListTargets"))["targets"]
        self.assertCountEqual([target["name"] for target in targets], ["nvptx", "amdgpu"])

    def test_compile(self) -> None:
        module = {"data": base64.b64encode(modules.SAXPY.read_bytes()).decode()}
        data = {"module": module, "architectures": ["sm_90"]}
        [result] = json.loads(self.grpcurl("kiln.v1.Compiler/Compile", data=data))["results"]
        cubin = base64.b64decode(result["artifacts"][0]["data"])
        self.assertEqual(binaries.kernel_names(cubin), ["saxpy"])


class LifeTest(KilnTest):
    def test_worker_stays_warm_and_ends_with_the_server(self) -> None:
        with Server() as server:
            seen = set()
            for source in [NVIDIA.simple(), "define oops", NVIDIA.library_call()]:
                server.stub.Compile(request(source, "sm_90"))
                seen.update(server.workers())
            self.assertEqual(len(seen), 1)
            self.assertEqual(server.stop(), 0)
        process.wait_for("the worker to end", lambda: not process.is_alive(min(seen)))

    def test_address_in_use_is_refused(self) -> None:
        address = warm_server().address
        command = [self.install.program("kilnd"), "--listen", address, "--workers", 1]
        finished = process.run(command, env=install.environment())
        self.assertNotEqual(finished.status, 0)
        self.assertIn(address, finished.stderr)


if __name__ == "__main__":
    junit.main()
