"""C and C++, as GCC compiles them."""

from functools import partial

from pansa_grader.languages.gcc import dialects, endings, installation
from pansa_grader.languages.toolkit import Toolkit

C = Toolkit(
    find_runtime=partial(installation.find_compiler, dialects.C),
    exception_names=endings.NAMES,
)
CPP = Toolkit(
    find_runtime=partial(installation.find_compiler, dialects.CPP),
    exception_names=endings.NAMES,
)
