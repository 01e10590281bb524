"""What a worker needs to run a package's programs. A toolchain has its language's name."""

from pansa_problems.package import Package, Program


def checker_toolchains(package: Package) -> frozenset[str]:
    """What judging needs, besides the submission's own."""
    return _of(package.output_validator)


def all_toolchains(package: Package) -> frozenset[str]:
    """What building and explaining need. Other solutions than these can be done without."""
    generator = package.generator.program if package.generator else None
    generators = (generator, *package.seed_generators, *package.single_generators)
    solvers = (package.reference, package.independent)
    return _of(package.output_validator, *package.input_validators, *generators, *solvers)


def _of(*programs: Program | None) -> frozenset[str]:
    return frozenset(program.language for program in programs if program)
