"""Puts Kiln into Triton's backends, so that each compiler's results stay under its own keys."""

import contextlib
import contextvars
import dataclasses
import functools
from collections.abc import Callable, Iterator
from typing import Any

import triton
from triton.backends import backends

from kiln._errors import CompileError, ServiceError
from kiln.triton._plan import Plan, choose
from kiln.triton._service import Service
from kiln.triton._stages import Stages
from kiln.triton._warning import warn_once

_STAGES = {"nvidia": ["make_ptx", "make_cubin"], "amd": ["make_amdgcn", "make_hsaco"]}

_is_left_to_triton = contextvars.ContextVar("is_left_to_triton", default=False)


@contextlib.contextmanager
def stand_in(service: Service, assembler: str, generates: bool) -> Iterator[None]:
    # Triton's own client for Redis looks for its settings here, where no known release has them.
    if not hasattr(triton.knobs.cache, "redis"):
        type(triton.knobs.cache).redis = triton.knobs.redis
    originals = {name: backends[name] for name in backends.keys() & _STAGES.keys()}
    for name, original in originals.items():
        compiler = _with_kiln(original.compiler, _STAGES[name], service, assembler, generates)
        backends[name] = dataclasses.replace(original, compiler=compiler)
    functions = {each: each.compile for each in [triton, triton.compiler, triton.compiler.compiler]}
    for module, function in functions.items():
        module.compile = _with_fallback(function, service)
    yield
    backends.update(originals)
    for module, function in functions.items():
        module.compile = function


def _with_kiln(
    base: Any, methods: list[str], service: Service, assembler: str, generates: bool
) -> type:
    class Backend(base):  # type: ignore[misc]
        """Triton makes one for each compile, and calls these in order: the last only on a miss."""

        _options = None
        _plan: Plan | ServiceError | None = None

        def parse_options(self, given: Any) -> Any:
            self._options = super().parse_options(given)
            return self._options

        def hash(self) -> Any:
            self._plan = None
            if not _is_left_to_triton.get():
                try:
                    self._plan = choose(service, self.target, self._options, assembler, generates)
                except ServiceError as error:
                    # Nothing is stored under this key. PyTorch asks for one before it compiles.
                    self._plan = error
                    return f"{super().hash()}-kiln"
            return f"{super().hash()}-{self._plan.identity}" if self._plan else super().hash()

        def add_stages(self, *arguments: Any) -> None:
            if isinstance(self._plan, ServiceError):
                raise self._plan
            if self._plan is not None:
                service.prepare_for_miss(self._plan.listing)
                stages = Stages(service, self._plan, base(self.target))
                for name in methods:
                    setattr(self, name, getattr(stages, name))
            super().add_stages(*arguments)

    Backend.__name__ = base.__name__
    return Backend


def _with_fallback(compile: Callable[..., Any], service: Service) -> Callable[..., Any]:
    """A stage cannot fall back by itself, since the key is made by then. So this starts anew."""

    @functools.wraps(compile)
    def compile_with_fallback(*arguments: Any, **keywords: Any) -> Any:
        try:
            return compile(*arguments, **keywords)
        except CompileError as error:
            reason = f"Kiln refused a kernel, so Triton compiled it itself:\n{error}"
        except ServiceError as error:
            if error.status != "UNAVAILABLE" or not service.may_fall_back:
                raise
            reason = f"Kiln is out of reach, so Triton compiles on its own: {error}"
        token = _is_left_to_triton.set(True)
        try:
            kernel = compile(*arguments, **keywords)
        finally:
            _is_left_to_triton.reset(token)
        # Only now: a configuration that both refuse is everyday business for the autotuner.
        warn_once(reason)
        return kernel

    return compile_with_fallback
