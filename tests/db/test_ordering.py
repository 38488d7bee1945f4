from sqlalchemy import insert, select

from db.ordering import Bytewise
from db.tables.work import Change


def test_text_comes_in_the_same_order_from_both_databases(database):
    names = ["a.example/b", "A.example/c", "a.example/-d", "ä.example", "z.example"]
    with database.writing() as session:
        session.execute(insert(Change), [{"table": name, "row_id": 0} for name in names])
        ordered = session.scalars(select(Change.table).filter_by(row_id=0).order_by(Bytewise(Change.table)))
        assert list(ordered) == sorted(names)
