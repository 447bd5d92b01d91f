#!/bin/sh
# Answers a buyer's questions from an archive of motorcycle ads: questions.sh bikes.tar.zst
set -eu

ads=${1:?Give the archive or folder of ads.}
FOOTFALL_STORE=$(mktemp -d)
export FOOTFALL_STORE
trap 'rm -rf "$FOOTFALL_STORE"' EXIT

ask() {
  printf '\n# %s\n' "$1"
  shift
  footfall "$@"
}

ask "Load" load bikes "$ads" --recipe "$(dirname "$0")/bikes.toml"

ask "How many bikes are for sale?" sql "select count(*) as bikes from bikes"

ask "What is the mean price? Ads that say 'Askforprice' have none." sql "
  select round(avg(price), 2) as mean, count(price) as priced, count(*) - count(price) as ask_for_price from bikes"

ask "What are the sensible prices? Those under 100 euros are placeholders." sql "
  select round(avg(price), 2) as mean, count(*) as priced, min(price) as lowest, max(price) as highest
  from bikes where price >= 100"

ask "How many are negotiable?" sql "select count(*) as negotiable from bikes where negotiable"

ask "What share of each brand is negotiable?" sql "
  select brand, count(*) filter (negotiable) as negotiable, count(*) as ads,
         round(100 * avg(negotiable::int), 1) as percent
  from bikes group by brand order by percent desc, brand"

ask "Which brand is the dearest?" sql "
  select brand, round(avg(price), 2) as mean, count(*) as ads from bikes where price >= 100
  group by brand order by mean desc limit 1"

ask "Which ten models are the oldest, with ties?" sql "
  select model, round(avg(age), 1) as age from bikes group by model
  qualify rank() over (order by avg(age) desc) <= 10 order by 2 desc, model"

ask "How many have ABS?" sql "select count(*) as abs from bikes where 'ABS' in extras"

ask "What is the mean mileage with ABS and Led lights?" sql "
  select round(avg(mileage), 2) as mean, count(*) as ads, count(mileage) as with_mileage
  from bikes where 'ABS' in extras and 'Led lights' in extras"

ask "What are the top three colours of each category?" sql "
  select category, color, count(*) as ads from bikes group by category, color
  qualify row_number() over (partition by category order by ads desc, color) <= 3 order by category, ads desc, color"

set -- bikes --price price --group brand --group model --adjust age --adjust mileage --adjust cc --adjust bhp
footfall deals "$@" --show model --show age --show mileage --into deals >/dev/null
ask "What are the best deals?" sql "from deals limit 20"
ask "How far off is a fair price?" deals "$@" --where "price >= 100" --evaluate
