#!/usr/bin/env bash
# Trains the npm package's small network in the current folder. small.net is web/small.net.
# The same command again resumes.
set -euo pipefail

shape="32x48x4 heads=8 floors 0123:8-14 0145:8-14 4567:6-11 2367:6-11 4589:6-10 2456:7-12 048c:7-11 012:0-9
  123:0-9 456:0-9 567:0-9 89a:0-8 9ab:0-8 cde:0-7 def:0-7 48c:0-8 59d:0-8 26a:0-9 6ae:0-8 37b:0-9
  7bf:0-8 45677:0-8 89abb:0-8 cdeff:0-8 26aee:0-8 37bff:0-8 67abb:0-8 abeff:0-8 9adee:0-8 89cdd:0-8
  569aa:0-8 23677:0-8 45899:0-8 keep=14000"
recipe=(--set late_starts=0.75 --set wild_starts=0.2 --set risk_floor=0.01 --set disorder_cost=0.0002)

[[ -s fine.net ]] || tilefish train --games 100 --out fine.net --moves 400 --shape "$shape" "${recipe[@]}" --set coarse_below=2000
tilefish train --games 100 --from fine.net --out small.net --seed 2 --moves 4 "${recipe[@]}" \
  --set first_horizon=400 --set row_rate=0.003 --set head_rate=0.00002 --set coarse_below=1000000
