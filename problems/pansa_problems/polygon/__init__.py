"""Makes an ordinary package of one from Polygon, whose `problem.xml` describes it.

What would change a verdict or a score is either followed or refused by name. A `problem.xml` that
lies beside nothing but tests is read by `zips/polygon.py` instead.
"""

from pansa_problems.polygon.description import Description, find_description
from pansa_problems.polygon.packaging import polygon_package

__all__ = ["Description", "find_description", "polygon_package"]
