"""Runs shrinkray's reducer, in shrinkray's own Python, for `rival.py`.

Each line that it reads is the hex of an input to reduce. It writes each candidate in hex, with the
CPU seconds that it has used on this input, and reads `yes`, `no` or `stop`. It ends with `done`.
"""

import sys
import time

import trio
from shrinkray.problem import BasicReductionProblem, sort_key_for_initial
from shrinkray.reducer import ShrinkRay
from shrinkray.work import Volume, WorkContext


async def reduce(initial: bytes) -> None:
    start_s = time.process_time()
    with trio.CancelScope() as scope:

        async def is_interesting(candidate: bytes) -> bool:
            await trio.lowlevel.checkpoint()
            print(time.process_time() - start_s, candidate.hex(), flush=True)
            if (reply := input()) == "stop":
                scope.cancel()
            return reply == "yes"

        work = WorkContext(volume=Volume.quiet)
        order = sort_key_for_initial(initial)
        problem = BasicReductionProblem(initial, is_interesting, work, sort_key=order)
        await ShrinkRay(problem, python_reducer=False).run()
    print("done", flush=True)


for line in sys.stdin:
    trio.run(reduce, bytes.fromhex(line))
