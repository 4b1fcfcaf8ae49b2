"""Puts a game file together from live functions.

Each function is taken from its source, and each name that it reads from outside is defined before it with the value
that it has now: another function in the same way, a member of the library by an import, and data as a literal.
"""

from __future__ import annotations

import ast
import dis
import inspect
import linecache
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_origin

import lastmove

from ._errors import RulesError

Place = tuple[str, int, str] | None
"""A file, the number of a line in it, and that line."""

# The modules whose members a game file can import.
_LIBRARY = "lastmove builtins math itertools functools bisect heapq operator collections copy typing".split()


def game_file(functions: Mapping[str, object]) -> tuple[str, list[Place]]:
    """The text that defines these functions under these names, and where each of its lines has come from."""
    file = _File()
    for name, function in functions.items():
        file.define(name, function)
    return "\n".join(file.lines) + "\n", file.places


def is_recursive(function: object) -> bool:
    inner = _uncached(function)
    if not isinstance(inner, FunctionType) or inspect.isgeneratorfunction(inner):
        return False
    return any(value is function for _, value in _outer_values(inner))


def literal(value: object) -> str:
    """An expression for plain data. Raises TypeError for anything else."""
    if value is None or type(value) in (bool, str, range):
        return repr(value)
    if type(value) is int:
        return repr(value) if value.bit_length() <= 64 else hex(value)
    if type(value) is float:
        return repr(value) if value - value == 0 else f"float('{value}')"
    if type(value) is list:
        return f"[{', '.join(map(literal, value))}]"
    if type(value) is tuple:
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if type(value) is dict:
        return f"{{{', '.join(f'{literal(key)}: {literal(item)}' for key, item in value.items())}}}"
    if type(value) is set or type(value) is frozenset:
        return f"{type(value).__name__}({literal(list(value))})"
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0 and hasattr(value, "item"):
        return literal(value.item())
    hint = "; its `tolist()` can" if hasattr(value, "tolist") else ""
    raise TypeError(f"a value of the type `{type(value).__name__}` cannot be part of the rules{hint}")


class _File:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.places: list[Place] = []
        self.values: dict[str, object] = {}

    def define(self, name: str, value: object, reader: Place = None) -> None:
        """`reader` is the function that needs it."""
        if name in self.values:
            if self.values[name] is not value:
                raise _refusal(f"`{name}` means two different things in these functions; rename one", reader)
            return
        is_shared = isinstance(value, list | dict | set | deque)
        twin = next((other for other, known in self.values.items() if is_shared and known is value), None)
        self.values[name] = value
        if statement := _import(name, value):
            self.write(statement)
        elif isinstance(function := _uncached(value), FunctionType):
            self.function(name, function, value)
        else:
            try:
                self.write(f"{name} = {twin or self.data(value)}")
            except (TypeError, RecursionError) as error:
                raise _refusal(f"the rules read `{name}`, but {error}", reader) from None

    def data(self, value: Any) -> str:
        if get_origin(value) is not None:
            self.define("typing", sys.modules["typing"])
            return repr(value)
        if type(value) not in (deque, Counter, OrderedDict, defaultdict):
            return literal(value)
        self.define("collections", sys.modules["collections"])
        if type(value) is deque:
            return f"collections.deque({literal(list(value))}, {value.maxlen})"
        if type(value) is defaultdict:
            if value.default_factory not in (int, bool, str, list, set, dict):
                raise TypeError("only a builtin type can be the default of its `defaultdict`")
            return f"collections.defaultdict({value.default_factory.__name__}, {literal(dict(value))})"
        return f"collections.{type(value).__name__}({literal(dict(value))})"

    def function(self, name: str, function: FunctionType, bound: object) -> None:
        """`bound` is the function itself, or the cache around it."""
        code = function.__code__
        place = _place(function, code.co_firstlineno)
        node = _definition(name, function, place)
        annotations = [arg.annotation for arg in ast.walk(node.args) if isinstance(arg, ast.arg) and arg.annotation]
        types = [part.id for it in annotations for part in ast.walk(it) if isinstance(part, ast.Name)]
        known = [(word, function.__globals__[word]) for word in types if word in function.__globals__]
        for other, value in [*known, *_outer_values(function)]:
            self.define(other, value, place)
        try:
            node.args.defaults = [self.default(value) for value in function.__defaults__ or ()]
            given = function.__kwdefaults__ or {}
            node.args.kw_defaults = [
                self.default(given[a.arg]) if a.arg in given else None for a in node.args.kwonlyargs
            ]
        except TypeError as error:
            raise _refusal(f"in a default of `{name}`: {error}", place) from None
        if hasattr(bound, "cache_parameters"):
            self.define("functools", sys.modules["functools"])
            self.write("@functools.lru_cache({maxsize}, {typed})".format(**bound.cache_parameters()))

        text = ast.unparse(node)
        lines = {1: code.co_firstlineno}
        for old, new in zip(_statements(node), _statements(ast.parse(text).body[0])):
            lines[new.lineno] = old.lineno
        line = code.co_firstlineno
        for number, written in enumerate(text.split("\n"), 1):
            line = lines.get(number, line)
            self.write(written, _place(function, line))

    def default(self, value: object) -> ast.expr:
        return ast.parse(self.data(value), mode="eval").body

    def write(self, line: str, place: Place = None) -> None:
        self.lines.append(line)
        self.places.append(place)


def _refusal(cause: str, place: Place) -> RulesError:
    if place is None:
        return RulesError(cause)
    file, line, text = place
    return RulesError(f'{cause}\n  File "{file}", line {line}\n    {text}'.rstrip(), file, line)


def _place(function: FunctionType, line: int) -> Place:
    file = function.__code__.co_filename
    return file, line, linecache.getline(file, line, function.__globals__).strip()


def _uncached(function: Any) -> object:
    return function.__wrapped__ if hasattr(function, "cache_parameters") else function


def _import(name: str, value: object) -> str | None:
    """The statement that imports the value, if it is a module or a member of the library."""
    if isinstance(value, ModuleType):
        return f"import {value.__name__}" + f" as {name}" * (value.__name__ != name)
    if callable(value) or value is lastmove.END:
        for module in filter(None, map(sys.modules.get, _LIBRARY)):
            members = getattr(module, "__all__", None) or [member for member in dir(module) if member[0] != "_"]
            for member in sorted(members, key=lambda member: member != name):
                if vars(module).get(member) is value:
                    if module.__name__ == "builtins":
                        return f"{name} = {member}"
                    return f"from {module.__name__} import {member}{'' if member == name else f' as {name}'}"
    return None


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _global_names(inner)


def _outer_values(function: FunctionType) -> Iterator[tuple[str, object]]:
    for name in _global_names(function.__code__):
        if name in function.__globals__:
            yield name, function.__globals__[name]
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        try:
            yield name, cell.cell_contents
        except ValueError:  # It has no value yet, which the compiler reports where it is read.
            continue


def _statements(node: ast.AST) -> Iterator[ast.stmt]:
    return (inner for inner in ast.walk(node) if isinstance(inner, ast.stmt))


def _definition(name: str, function: FunctionType, place: Place) -> ast.FunctionDef:
    """The function's syntax, as a `def` of this name with no decorators."""
    code = function.__code__
    linecache.checkcache(code.co_filename)
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename, function.__globals__)))
    except SyntaxError:
        tree = ast.parse("")
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.Lambda) and _is_of(node, code)]
    if not nodes:
        raise _refusal(
            f"the source of `{name}` cannot be found; define it in a file or a notebook, or load text", place
        )
    if len(nodes) > 1:
        raise _refusal(f"`{name}` is one of several lambdas on a line; give it a line of its own", place)
    if isinstance(node := nodes[0], ast.Lambda):
        definition = ast.parse("def f(): return 0").body[0]
        assert isinstance(definition, ast.FunctionDef)
        definition.args, definition.body = node.args, [ast.copy_location(ast.Return(node.body), node.body)]
        node = ast.copy_location(definition, node)
    node.name, node.decorator_list = name, []
    return node


def _is_of(node: ast.FunctionDef | ast.Lambda, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        first_line = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
        return node.name == code.co_name and code.co_firstlineno == first_line
    parameters = tuple(arg.arg for arg in [*node.args.posonlyargs, *node.args.args])
    is_here = code.co_name == "<lambda>" and node.lineno == code.co_firstlineno
    return is_here and parameters == code.co_varnames[: code.co_argcount]
