"""Generated comments in the shape of Reddit's dumps: 5,000 skewed communities and up to 300,000 authors."""

from pathlib import Path

from duckdb import connect

from bench.lab import DATA, quoted

# Each key with its type, as DuckDB spells it.
KEYS = {
    "id": "varchar",
    "author": "varchar",
    "subreddit": "varchar",
    "subreddit_id": "varchar",
    "link_id": "varchar",
    "parent_id": "varchar",
    "created_utc": "bigint",
    "score": "bigint",
    "ups": "bigint",
    "controversiality": "bigint",
    "gilded": "bigint",
    "edited": "boolean",
    "distinguished": "varchar",
    "retrieved_on": "bigint",
    "body": "varchar",
}

MACROS = r"""
    create macro chance(i, salt) as (hash(hash(i) // 2 + hash(salt) // 2) >> 11) / 2 ** 53;
    create macro skewed(i, salt, count) as floor(count ** chance(i, salt))::bigint;
    create macro base36(number) as lower(to_base(number, 36));
    create macro word(rank) as
        translate(base36((hash(rank) % 36 ** (2 + log(rank))::int)::bigint), '0123456789', 'etaoinshre');
"""

ROWS = r"""
    select base36(i + 1e10::bigint) as id,
        if(chance(i, 1) < 0.08, '[deleted]', 'user_' || base36(floor(300000 * chance(i, 2) ** 2)::bigint * 7919))
            as author,
        'r' || word(community + 1000) || community as subreddit, 't5_' || base36(community + 4000000) as subreddit_id,
        't3_' || base36(community * 10000 + i // 20000) as link_id,
        if(i < 5000 or chance(i, 4) < 0.4, link_id, 't1_' || base36(i + 1e10::bigint - skewed(i, 5, 5000)))
            as parent_id,
        1420070400 + i // 20 as created_utc, skewed(i, 6, 60) - 2 as score, score as ups,
        (chance(i, 7) < 0.02)::int as controversiality, (chance(i, 8) < 0.001)::int as gilded, false as edited,
        if(chance(i, 9) < 0.01, 'moderator', null) as distinguished, 1425000000 + i // 100 as retrieved_on,
        array_to_string([word(skewed(i * 128 + n, 10, 20000)) for n in range(skewed(i, 11, 132) + 2)], ' ')
            || ['.', '?', e'.\n\n"Yes."', ' café 🙂'][floor(4 * chance(i, 12) ** 3)::int + 1] as body
    from (select range as i, skewed(range, 3, 5001) as community from range({count}))
"""


def file(count: int) -> Path:
    """Makes it on first use."""
    path = DATA / f"comments-{count}.ndjson"
    if not path.exists():
        partial = path.with_suffix(".partial")
        with connect() as connection:
            connection.execute("set enable_progress_bar = false;" + MACROS)
            connection.execute(f"copy ({ROWS.format(count=count)}) to {quoted(partial)} (format json)")
        partial.rename(path)
    return path
