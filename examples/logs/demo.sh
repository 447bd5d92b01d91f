#!/usr/bin/env bash
# The main job on a made-up log: load it, make profiles, join the sessions to them and ask a few questions.
# Needs footfall on PATH. Works in a scratch folder, which it removes.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset FOOTFALL_STORE

# Prints a command as it would be typed, and runs it.
show() {
  local word typed=footfall
  for word in "$@"; do
    if [[ $word == *[[:space:]]* ]]; then typed+=" \"$word\""; else typed+=" $word"; fi
  done
  printf '\n$ %s\n' "$typed"
  footfall "$@" --output table
}

echo "Making up an access log of ${DEMO_LINES:=2M} lines."
footfall generate log --lines "$DEMO_LINES" --rate 20 --format combined >access.log

show load hits access.log
show generate profiles --from hits --into profiles
show sessions hits --humans --first path --join profiles --into visits

show sql "select count(*) as visits, count(distinct client) as visitors, median(seconds) as median_seconds from visits"
show sql "select age // 10 * 10 as decade, count(*) as visits, round(avg(hits), 2) as pages_a_visit
  from visits group by all order by all"
show sql "select first_path as landing_page, count(*) as visits, round(100 * avg((hits = 1)::int)) as bounce_percent
  from visits group by all order by visits desc, landing_page limit 5"

regular=$(footfall sql "select client from visits group by all order by count(*) desc, client limit 1" | tail -n 1)
show sql "select started, hits, seconds, session_id, age from visits where client = $regular limit 5"
