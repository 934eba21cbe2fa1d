"""Keeps the site's tables from other roles, to which a host's default privileges may grant each new one."""

from collections.abc import Iterable

import sqlalchemy as sa

_OTHERS_GRANTS = sa.text("""
    WITH tables AS (
        SELECT to_regclass(quote_ident(name))::oid AS oid FROM unnest(CAST(:names AS text[])) name)
    SELECT DISTINCT
        format('%s %s', CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, oid::regclass),
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
    FROM pg_class, aclexplode(relacl)
    WHERE oid IN (
            SELECT oid FROM tables
            UNION SELECT objid FROM pg_depend
            WHERE classid = 'pg_class'::regclass AND refclassid = classid AND refobjid IN (TABLE tables))
        AND pg_has_role(relowner, 'USAGE')
        AND grantee NOT IN (
            relowner,
            (SELECT oid FROM pg_roles WHERE rolname = current_user),
            (SELECT datdba FROM pg_database WHERE datname = current_database()))
""")


def revoke_from_others(db: sa.Connection, tables: Iterable[sa.Table]) -> set[str]:
    """Leave these tables and their sequences to their owner and the database's. Gives who lost access.

    Nothing else in the database is touched, since it may be another program's.
    """
    grants = db.execute(_OTHERS_GRANTS, {"names": [table.name for table in tables]}).all()
    for target, role in grants:  # PostgreSQL has quoted both.
        db.exec_driver_sql(f"REVOKE ALL ON {target} FROM {role} CASCADE".replace("%", "%%"))
    return {role for _, role in grants}
