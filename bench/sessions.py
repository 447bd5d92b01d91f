"""The parts of the peers' session queries that serve both a raw log and a stored one.

ClickHouse and Polars are fastest when they put each client's times in order (its trail) and then cut the trails.
"""

import hashlib
import struct

import polars as pl

from bench import logs
from bench.logs import Log
from bench.race import Race, Target


class SessionsRace(Race):
    """Footfall always makes session_id. The peers are also timed without it, as SHA-256 is a good part of the work."""

    def __init__(self, source: str, log: Log, with_id: bool, ratio: float) -> None:
        self.log = log
        self.with_id = with_id
        self.work = f"{source} to sessions, {log}{'' if with_id else ' (peers without session_id)'}"
        self.target = Target(ratio=ratio if with_id and not log.combined else None)
        self.columns = ["client::varchar", "epoch_us(started)", "epoch_us(ended)", "hits::bigint", "seconds::double"]
        self.columns += ["session_id::varchar"] if with_id else []

    def duckdb_hits(self) -> str:
        return f"select client, (epoch_ms(time) // 1000)::int as time from {logs.duckdb_fields(self.log)}"

    def duckdb_sessions(self, visits: str) -> str:
        """From a query that gives client, hits, and the first and last time in seconds."""
        client = "encode(client)" if self.log.combined else "client::bigint::bit::blob"
        session_id = f", left(sha256({client} || (first * 1000::bigint)::bit::blob), 16) as session_id"
        return f"""
            select client, epoch_ms(first * 1000::bigint) as started, epoch_ms(last * 1000::bigint) as ended, hits,
                last - first as seconds {session_id if self.with_id else ""}
            from ({visits})"""

    def clickhouse_trails(self) -> str:
        client = logs.clickhouse_client(self.log, "substring(line, 1, position(line, ' ') - 1)")
        time = logs.clickhouse_time("substring(line, position(line, '['), 21)")
        return f"""
            select {client} as client, arraySort(groupArray({time})) as times
            from {logs.clickhouse_lines(self.log)} group by client settings input_format_parallel_parsing = 0"""

    def clickhouse_sessions(self, trails: str, gap: int) -> str:
        start = "toUInt64(started) * 1000"
        if self.log.combined:
            key = f"concat(client, reinterpretAsFixedString(byteSwap({start})))"
        else:
            key = f"reinterpretAsFixedString(byteSwap(bitShiftLeft(toUInt128(client), 64) + {start}))"
        session_id = f", lower(hex(substring(SHA256({key}), 1, 8))) as session_id"
        return f"""
            select client, toDateTime64(visit[1], 0, 'UTC') as started, toDateTime64(visit[-1], 0, 'UTC') as ended,
                length(visit) as hits, visit[-1] - visit[1] as seconds {session_id if self.with_id else ""}
            from {trails}
            array join arraySplit((time, step) -> step > {gap}, times, arrayDifference(times)) as visit"""

    def polars_trails(self) -> pl.DataFrame:
        """One row a hit. Sorting within groups beats sorting by two columns."""
        hits = logs.polars_fields(self.log).select("client", pl.col("time").dt.epoch("s").cast(pl.UInt32))
        trails = hits.group_by("client").agg(pl.col("time").sort())
        return trails.explode("time", empty_as_null=False).collect(engine="streaming")

    def polars_sessions(self, trails: pl.DataFrame, gap: int) -> pl.DataFrame:
        client, time, opens = pl.col("client"), pl.col("time"), pl.col("opens")
        first, last = pl.col("first").cast(pl.Int64), pl.col("last").cast(pl.Int64)
        sessions = (
            trails.lazy()
            .with_columns(opens=((client != client.shift()) | (time > time.shift() + gap)).fill_null(True))
            .select(
                client.filter(opens),
                first=time.filter(opens),
                last=time.filter(opens.shift(-1, fill_value=True)),
                hits=opens.arg_true().append(pl.len()).diff(null_behavior="drop"),
            )
            .select(
                "client",
                "hits",
                started=(first * 1000).cast(pl.Datetime("ms")),
                ended=(last * 1000).cast(pl.Datetime("ms")),
                seconds=last - first,
            )
            .collect()
        )
        return sessions.with_columns(session_id=self._polars_ids(sessions)) if self.with_id else sessions

    def _polars_ids(self, sessions: pl.DataFrame) -> pl.Series:
        """Polars has no SHA-256, so Python makes these."""
        starts = sessions["started"].dt.epoch("ms").to_list()
        if self.log.combined:
            clients = sessions["client"].cast(pl.Binary).to_list()
            keys = map(bytes.__add__, clients, map(struct.Struct(">q").pack, starts))
        else:
            keys = map(struct.Struct(">qq").pack, sessions["client"].to_list(), starts)
        return pl.Series([hashlib.sha256(key).hexdigest()[:16] for key in keys], dtype=pl.String)
