"""The pages of a list of events, tournaments or honours."""

from typing import Any

from sqlalchemy import Select, func, select

from leaderboard.storage import Connection

PAGE_ROWS = 20


def count(db: Connection, query: Select[Any]) -> int:
    return db.execute(select(func.count()).select_from(query.order_by(None).subquery())).scalar_one()


def on_page(query: Select[Any], page: int) -> Select[Any]:
    return query.limit(PAGE_ROWS).offset((page - 1) * PAGE_ROWS)


def paging(db: Connection, query: Select[Any]) -> dict[str, Any]:
    """What an answer holds beside its rows."""
    return {"total": count(db, query), "size": PAGE_ROWS}
