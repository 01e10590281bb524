"""What one run may use."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

# What a problem may ask for. Refusals and the manual quote these numbers.
MIN_TIME_MS, MAX_TIME_MS = 10, 300_000
MIN_MEMORY_MIB, MAX_MEMORY_MIB = 16, 16_384
# What a problem gets if it is made here, or of loose tests, and asks for nothing.
DEFAULT_TIME_MS, DEFAULT_MEMORY_MIB = 2000, 256


@dataclass(frozen=True)
class Limits:
    time_ms: int  # CPU time; the sandbox derives its wall limit from it
    memory_kib: int  # peak resident size, the interpreter included
    output_bytes: int

    def scaled(self, time_factor: float) -> "Limits":
        """These limits on a machine that needs `time_factor` times as long."""
        return replace(self, time_ms=round(self.time_ms * time_factor))


@dataclass(frozen=True)
class LimitOverride:
    time_ms: int | None = None
    memory_kib: int | None = None


@dataclass(frozen=True)
class LanguageLimits:
    """A test set's limits. A language with no override has the base, even one added later."""

    base: Limits
    overrides: Mapping[str, LimitOverride] = field(default_factory=dict)

    def of(self, language: str) -> Limits:
        override = self.overrides.get(language, LimitOverride())
        return replace(
            self.base,
            time_ms=override.time_ms or self.base.time_ms,
            memory_kib=override.memory_kib or self.base.memory_kib,
        )

    @property
    def most_memory_kib(self) -> int:
        return max([self.base.memory_kib, *(self.of(name).memory_kib for name in self.overrides)])
