"""What a server works out once, the suite would work out again for each of a thousand sites.

Nothing here changes an answer. The tests that start real processes run without it.
"""

import gc
from functools import cache, partial

from apiflask import APIFlask
from jinja2 import FileSystemBytecodeCache
from sqlalchemy import Engine, event
from werkzeug.routing import Map, Rule

_MOST_STATEMENTS = 8000


class _Statements(dict):
    """Compiled SQL by the kind of its dialect, where SQLAlchemy goes by each engine's own."""

    def get(self, key):
        return super().get((type(key[0]), *key[1:]))

    def __setitem__(self, key, compiled):
        if len(self) >= _MOST_STATEMENTS:
            self.clear()
        super().__setitem__((type(key[0]), *key[1:]), compiled)


class _Routes(Map):
    """The one map of all applications, since each has the same routes."""

    def __init__(self):
        super().__init__()
        self._known = set()

    def add(self, rule):
        key = rule.rule, rule.endpoint, frozenset(rule.methods)
        if key not in self._known:
            self._known.add(key)
            super().add(rule)


def share_templates(folder):
    """Compiled templates are kept in this folder, for all of the suite's processes."""
    APIFlask.jinja_options = {"bytecode_cache": FileSystemBytecodeCache(str(folder))}


def install():
    _build_addresses_on_demand()
    routes = _Routes()
    APIFlask.url_map_class = staticmethod(lambda host_matching: routes)
    statements = _Statements()

    @event.listens_for(Engine, "engine_connect")
    def share(connection):
        connection.execution_options(compiled_cache=statements)

    gc.freeze()
    gc.set_threshold(50_000)


def _build_addresses_on_demand():
    """Werkzeug compiles two functions for each route, and a test uses few of them."""
    compile_builder = Rule._compile_builder

    def later(rule, append_unknown=True):
        builder = cache(partial(compile_builder, rule, append_unknown))
        return lambda *given, **values: builder()(*given, **values)

    Rule._compile_builder = later
