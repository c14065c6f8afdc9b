"""The programs that every target must compile, and run to the same results."""

import functools
from pathlib import Path

from tests.gpu.case import Case
from tests.gpu.chip import Chip
from tests.ir import (
    aggregate_cases,
    atomic_cases,
    byte_float_cases,
    control_cases,
    conversion_cases,
    float_cases,
    integer_cases,
    matrix_cases,
    memory_cases,
    null_cases,
    nvidia_cases,
    parameter_cases,
    thread_cases,
    wave_sum_cases,
)
from tests.ir.probe import Program


@functools.cache
def _for_any_wave() -> list[Program]:
    return [
        integer_cases.program(),
        float_cases.program(),
        float_cases.math_program(),
        conversion_cases.program(),
        aggregate_cases.program(),
        memory_cases.program(),
        null_cases.program(),
        atomic_cases.program(),
        control_cases.program(),
        control_cases.linked_program(),
    ]


def by_chip(chip: Chip) -> list[Program]:
    """Those whose instructions differ most from one chip to the next."""
    return [
        byte_float_cases.program(),
        matrix_cases.program(chip),
        parameter_cases.program(),
        wave_sum_cases.program(chip.wave_size),
    ]


@functools.cache
def portable(chip: Chip) -> list[Program]:
    return [*_for_any_wave(), thread_cases.program(chip.wave_size), *by_chip(chip)]


def cases(chip: Chip, folder: Path) -> list[Case]:
    own = [nvidia_cases.program()] if chip.is_nvidia else []
    return [case for each in portable(chip) + own for case in each.write(folder)]
