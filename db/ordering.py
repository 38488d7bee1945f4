"""An order of text that is the same in every database."""

from typing import Any

from sqlalchemy import Text
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


class Bytewise(FunctionElement[str]):
    """A text column for ORDER BY. SQLite compares bytes, but Postgres follows the language that it was set up in."""

    type = Text()
    inherit_cache = True


@compiles(Bytewise)
def _compile(element: Bytewise, compiler: SQLCompiler, **options: Any) -> str:
    column = compiler.process(element.clauses, **options)
    return f'{column} COLLATE "C"' if compiler.dialect.name == "postgresql" else column
