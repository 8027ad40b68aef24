#!/usr/bin/env bash
# Trains the shipped network in the current folder. The last leg's file is assets/default.net.
# The same command again resumes.
set -euo pipefail

# Number, millions of moves, the two steps, the two charges, the share of snakes, and what to round.
leg() {
  [[ -s $1.net ]] && return
  tilefish train --games 100 --from $(($1 - 1)).net --out $1.net --seed $1 --moves $2 \
    --set first_horizon=400 --set row_rate=$3 --set head_rate=$4 \
    --set disorder_cost=$5 --set unmerged_cost=$6 --set snakes=$7 --set coarse_below=$8 "${@:9}"
}

[[ -s 1.net ]] || tilefish train --games 100 --out 1.net --moves 200
leg 2  1100 0.04  0.00015 0.0001  0.0001  0.06 0
leg 3   500 0.025 0.0001  0.0001  0.0001  0.06 32
leg 4   500 0.015 0.00006 0.00004 0.00003 0.1  32
summits=(--set summits=0.25 --set hope=0.8 --set take_backs=12)
leg 5   500 0.03  0.00012 0.00004 0.00003 0.1  32 "${summits[@]}"
leg 6   600 0.024 0.0001  0.00004 0.00003 0.1  32 "${summits[@]}"
leg 7   600 0.018 0.00007 0.00004 0.00003 0.1  32 "${summits[@]}"
leg 8   200 0.014 0.00006 0.00004 0.00003 0.1  32 "${summits[@]}"
leg 9   200 0.011 0.00005 0.00004 0.00003 0.1  32 "${summits[@]}"
leg 10  400 0.008 0.00004 0.00004 0.00003 0.1  32 "${summits[@]}"
leg 11   80 0.005 0.00003 0.00004 0.00003 0.1  64 "${summits[@]}"
