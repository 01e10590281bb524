"""The inputs of a test set: read or generated, validated, and joined by the added ones."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from pansa_grader.building.log import BuildFailed, Log
from pansa_grader.tools import InvalidInput, ProblemTools, ToolError, derive_seed, with_line_end
from pansa_problems.diagnoses import NO_NEW_INPUTS
from pansa_problems.messages import message
from pansa_problems.package import Group, Package, PlannedTest, Program

# Tiny random inputs often repeat one another, and a repeat catches nothing new.
_DRAWS_FOR_A_NEW_INPUT = 3
_REFUSALS_REPORTED = 5


@dataclass(frozen=True)
class Input:
    plan: PlannedTest
    data: bytes


def make_inputs(tools: ProblemTools, seed: int, log: Log) -> list[Input]:
    """A test from a generator that takes only a seed is left out if it repeats an earlier one."""
    inputs: list[Input] = []
    seen: set[bytes] = set()
    seeded = {program.name for program in tools.package.seed_generators}
    plans = tools.package.tests
    if any(plan.input_path and plan.generator in seeded for plan in plans):
        # An exported package has no file for a repeat that was left out, and gains no test for it.
        plans = tuple(plan for plan in plans if plan.input_path or plan.generator not in seeded)
    for plan in log.each("generate", plans):
        try:
            data = make_input(tools, plan, seed, seen)
        except ToolError as error:
            log.error(error.message, plan.name, _generator_name(tools.package, plan))
            raise BuildFailed from None
        is_alone = not inputs or inputs[-1].plan.group != plan.group
        if plan.generator in seeded and data in seen and not (plan.input_path or is_alone):
            continue
        inputs.append(Input(plan, data))
        seen.add(data)
    return inputs


def make_input(
    tools: ProblemTools, plan: PlannedTest, seed: int, seen: Container[bytes] = ()
) -> bytes:
    if plan.input_path is not None:
        return tools.package.files[plan.input_path]
    for draw in range(_DRAWS_FOR_A_NEW_INPUT):
        data = _generate(tools, plan, derive_seed(seed, plan.name, draw))
        if data not in seen:
            break
    return data


def _generate(tools: ProblemTools, plan: PlannedTest, seed: int) -> bytes:
    args = plan.generator_args or ()
    for program in tools.package.seed_generators:
        if program.name == plan.generator:
            return tools.generate_from_seed(program, seed, args)
    for program in tools.package.single_generators:
        if program.name == plan.generator:
            return tools.output_of(program, args)
    return tools.generate(seed, args)


def _generator_name(package: Package, plan: PlannedTest) -> str | None:
    return plan.generator or (package.generator.program.name if package.generator else None)


def check_repeatable(tools: ProblemTools, seed: int, inputs: Sequence[Input], log: Log) -> None:
    """Generate one light test of each kind again: the same seed must give the same bytes."""
    made = {test.data for test in inputs}
    light = [test.plan for test in inputs if not test.plan.heavy]
    kinds = {
        (plan.generator, plan.generator_args[:1]): plan
        for plan in light
        if plan.generator_args is not None
    }
    for plan in kinds.values():
        if make_input(tools, plan, seed) not in made:
            fault = message(
                "The generator prints another input when it is given the same seed again."
            )
            log.error(fault, plan.name, _generator_name(tools.package, plan))
            return


def validate(tools: ProblemTools, inputs: Sequence[Input], log: Log) -> None:
    """Every test must pass every validator, and each invalid input must be refused by one."""
    package = tools.package
    working = [v for v in package.input_validators if _validate_with(v, tools, inputs, log)]
    # Only a foreign package gets further with such a validator, which would fail every trial.
    tools.package = package.without({v.name for v in package.input_validators if v not in working})
    if not working or len(working) < len(package.input_validators):
        return
    for path in package.invalid_inputs:
        try:
            if tools.complaint(package.files[path], package.invalid_input_args.get(path)) is None:
                log.fault(
                    message("No validator refuses this invalid input."), path, working[0].name
                )
        except ToolError as error:
            log.fault(error.message, path)


def _validate_with(
    validator: Program, tools: ProblemTools, inputs: Sequence[Input], log: Log
) -> bool:
    """Whether the validator works at all."""
    refusals = 0
    for test in log.each("validate", inputs):
        args = test.plan.validator_args.get(validator.name, ())
        try:
            rule = tools.complaint_of(validator, test.data, args)
        except ToolError as error:
            log.fault(error.message, test.plan.name, validator.name)
            return False
        refusals += rule is not None
        if rule and refusals <= _REFUSALS_REPORTED:
            log.fault(
                message("The input is not valid: %(rule)s", rule=rule),
                test.plan.name,
                validator.name,
            )
    if refusals > _REFUSALS_REPORTED:
        log.fault(
            message(
                "%(refused)s of %(all)s inputs are refused.", refused=refusals, all=len(inputs)
            ),
            program=validator.name,
        )
    return refusals < len(inputs)


def with_added(
    tools: ProblemTools, inputs: Sequence[Input], added: Sequence[bytes], log: Log
) -> list[Input]:
    """Each added input goes after the light tests of the first group that takes it."""
    joined = list(inputs)
    names = {test.data: test.plan.name for test in inputs}
    for number, data in enumerate(map(with_line_end, added), start=1):
        if data in names:
            log.note(
                message("Added input %(number)s is left out: it is a test already.", number=number),
                names[data],
            )
        elif group := _group_of_added(tools, data, number, log):
            label = f"added-{number:0{max(2, len(str(len(added))))}}"
            plan = PlannedTest(
                name=_name_before_heavy(inputs, group, label),
                group=group.name,
                checker_args=group.checker_args,
            )
            joined.insert(_position_before_heavy(joined, group), Input(plan, data))
            names[data] = plan.name
    return joined


def _group_of_added(tools: ProblemTools, data: bytes, number: int, log: Log) -> Group | None:
    try:
        if tools.package.interactive:
            raise ToolError(NO_NEW_INPUTS)
        if tools.package.reference is not None:
            return tools.place(data)
        cause = message("the package has no accepted solution to give its answer.")
    except (InvalidInput, ToolError) as refusal:
        cause = refusal.message
    log.warning(
        message("Added input %(number)s is left out: %(cause)s", number=number, cause=cause)
    )
    return None


def _position_before_heavy(inputs: Sequence[Input], group: Group) -> int:
    own = [index for index, test in enumerate(inputs) if test.plan.group == group.name]
    return next((index for index in own if inputs[index].plan.heavy), own[-1] + 1)


def _name_before_heavy(inputs: Sequence[Input], group: Group, label: str) -> str:
    """A name that sorts where the test runs, so that an exported package keeps the order."""
    earlier = inputs[: _position_before_heavy(inputs, group)]
    if earlier and earlier[-1].plan.group == group.name:
        return f"{earlier[-1].plan.name}_{label}"
    return f"{group.name}/00-{label}"
