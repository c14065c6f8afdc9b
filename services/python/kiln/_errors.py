"""The exceptions. All survive pickling, and so the way out of a process pool."""

from collections.abc import Iterable, Mapping

from kiln.v1.diagnostic_pb2 import SEVERITY_ERROR, Diagnostic, Severity


class KilnError(Exception):
    """The base of what a call raises. A wrong argument is a ValueError or a TypeError."""


class ServiceError(KilnError):
    """The request or the service failed, which says nothing about the module."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(status, message)
        #: The name of a gRPC status, such as "UNAVAILABLE".
        self.status = status
        self.message = message

    def __str__(self) -> str:
        return _printable(f"{self.message} [{self.status}]")


class CompileError(KilnError):
    """The compiler refused its input, or failed on it."""

    def __init__(
        self,
        outcome: int,
        diagnostics: Iterable[Diagnostic],
        architecture: str = "",
        texts: Mapping[str, bytes] | None = None,
    ) -> None:
        #: A kiln.v1.compiler_pb2.Outcome.
        self.outcome = outcome
        #: With the warnings and notes.
        self.diagnostics = list(diagnostics)
        self.architecture = architecture
        self._texts = texts or {}
        super().__init__(outcome, self.diagnostics, architecture, texts)

    @property
    def code(self) -> str:
        """The stable code of the first error, such as "syntax-error"."""
        return next((each.code for each in self.diagnostics if each.severity == SEVERITY_ERROR), "")

    def __str__(self) -> str:
        return "\n".join(
            _format(each, self.architecture) + _excerpt(each, self._texts)
            for each in self.diagnostics
        )


def _format(diagnostic: Diagnostic, architecture: str) -> str:
    at = diagnostic.position
    place = ":".join(str(part) for part in [at.file, at.line, at.column] if part)
    severity = Severity.Name(diagnostic.severity).removeprefix("SEVERITY_").lower()
    text = f"{place or 'kiln'}: {severity}: {diagnostic.message}"
    if diagnostic.function:
        text += f", in function '{diagnostic.function}'"
    if architecture:
        text += f", for {architecture}"
    return _printable(f"{text} [{diagnostic.code}]")


def _excerpt(diagnostic: Diagnostic, texts: Mapping[str, bytes]) -> str:
    """The line of source code, and a caret under the column."""
    at = diagnostic.position
    lines = texts.get(at.file.removeprefix("./"), b"").splitlines()
    if not 0 < at.line <= len(lines) or at.column == 0:
        return ""
    line = lines[at.line - 1]
    whole, before = (
        _printable(each.decode(errors="replace")).expandtabs()
        for each in [line, line[: at.column - 1]]
    )
    return f"\n{at.line:5} | {whole}\n      | {' ' * len(before)}^"


def _printable(text: str) -> str:
    """Escapes what would command a terminal, or turn the direction of the text."""
    return "".join(
        each if each.isprintable() or each in "\n\t" else ascii(each)[1:-1] for each in text
    )
