#!/usr/bin/env bash
# Trains one of the shipped networks in the current folder, as `train.sh 3x4` does data/games/3x4.net.
# The same command again resumes.
set -euo pipefail
name=${1:?name a network: 3x3, 3x4, 5x5, 4x4-hostile, 4x4-small or 4x4}
starts=$(dirname "$0")/starts
legs=0

# Millions of moves, and then flags, NAME=VALUE, or formations to practise as formations.py reads them.
# Each leg goes on from the one before.
leg() {
  local flags=(--moves "$1" --seed $((++legs)) --out "$name.$legs") formations=()
  ((legs > 1)) && flags+=(--from "$name.$((legs - 1))")
  for word in "${@:2}"; do
    if [[ $word =~ ^(wings|[0-9a-f./]+)=[0-9]+$ ]]; then
      formations+=("$word")
    elif [[ $word =~ ^[a-z_]+= ]]; then
      flags+=(--set "$word")
    else
      flags+=("$word")
    fi
  done
  if ((${#formations[@]})); then
    python3 "$starts/formations.py" "${formations[@]}" >"$name.$legs.txt"
    flags+=(--starts "$name.$legs.txt")
  fi
  [[ -s $name.$legs ]] || tilefish train --games 20 "${flags[@]}"
}

# On a small board, all the harm of a bad order comes within the horizon.
uncharged=(disorder_cost=0 loose_cost=0 unmerged_cost=0 corner_cost=0)

case $name in
3x3)
  leg 40 --size 3x3 "${uncharged[@]}" hope=0.5 coarse_below=200 --shape "32x32x8 heads=8 phase floors level
    012:0-10 345:0-9 678:0-8 036:0-10 147:0-9 258:0-9 0134:0-7 1245:0-7 3467:0-7 4578:0-7
    012345:0-9 345678:0-7 124578:0-7 013467:0-9 keep=16000"
  ;;
3x4)
  recipe=(--starts "$starts/3x4.txt" "${uncharged[@]}" crowding=0.65 late_starts=0.8 wild_starts=0.12 last_horizon=800 hope=0.6 late_moves=400 snakes=0)
  leg 100 --size 3x4 "${recipe[@]}" given_starts=0.5 --shape "32x64x8 heads=16 phase floors level
    0145:0-7 1256:0-7 2367:0-7 4589:0-7 569a:0-7 67ab:0-7 0123:0-7 4567:0-7 89ab:0-7
    048:0-12 159:0-11 26a:0-11 37b:0-11 0189:5-12 0145:5-12 0123:5-12 89ab:3-10 129a:4-11 4567:3-9
    45679a:0-7 2367ab:0-8 12569a:0-9 234567:0-8 4567ab:0-8 23567a:0-7 2567ab:0-7 45689a:0-9 5679ab:0-8 012456:0-10 keep=60000"
  leg 120 "${recipe[@]}" first_horizon=800 row_rate=0.025 head_rate=0.00012 coarse_below=200
  ;;
5x5)
  recipe=(crowding=0.6 wild_starts=0.25 late_starts=0.65)
  leg 120 --size 5x5 "${recipe[@]}" disorder_cost=0.0002 corner_cost=0.0004 snakes=0.3 first_horizon=60 last_horizon=250 \
    --shape "32x64x8 heads=4 phase floors
    0156:0-7 1267:0-7 2378:0-7 3489:0-7 56ab:0-7 67bc:0-7 78cd:0-7 89de:0-7 abfg:0-7 bcgh:0-7 cdhi:0-7 deij:0-7 fgkl:0-7
    ghlm:0-7 himn:0-7 ijno:0-7
    012:0-10 123:0-10 234:0-10 567:0-10 678:0-10 789:0-10 abc:0-10 bcd:0-10 cde:0-10 fgh:0-10 ghi:0-10 hij:0-10 klm:0-10
    lmn:0-10 mno:0-10 05a:0-10 16b:0-10 27c:0-10 38d:0-10 49e:0-10 5af:0-10 6bg:0-10 7ch:0-10 8di:0-10 9ej:0-10 afk:0-10
    bgl:0-10 chm:0-10 din:0-10 ejo:0-10
    01:6-22 12:6-22 23:6-22 34:6-22 56:6-22 67:6-22 78:6-22 89:6-22 ab:6-22 bc:6-22 cd:6-22 de:6-22 fg:6-22 gh:6-22 hi:6-22
    ij:6-22 kl:6-22 lm:6-22 mn:6-22 no:6-22 05:6-22 16:6-22 27:6-22 38:6-22 49:6-22 5a:6-22 6b:6-22 7c:6-22 8d:6-22 9e:6-22
    af:6-22 bg:6-22 ch:6-22 di:6-22 ej:6-22 fk:6-22 gl:6-22 hm:6-22 in:6-22 jo:6-22"
  leg 60 "${recipe[@]}" disorder_cost=0.00004 corner_cost=0.00015 loose_cost=0.00002 unmerged_cost=0.0001 snakes=0.1 \
    first_horizon=250 row_rate=0.03 head_rate=0.00015 coarse_below=200
  ;;
4x4-hostile)
  leg 50 --hostile coarse_below=200 --shape "32x64x8 heads=32 phase floors level
    0145:0-8 1256:0-7 2367:0-7 4589:0-7 569a:0-7 67ab:0-7 89cd:0-6 9ade:0-6 abef:0-6
    0123:0-9 4567:0-7 89ab:0-6 cdef:0-6 048c:0-8 159d:0-7 26ae:0-6 37bf:0-6
    89acde:0-6 9abdef:0-6 67abef:0-6 2367ab:0-7 45689a:0-7 5679ab:0-7 123567:0-8 569ade:0-6 keep=24000"
  ;;
4x4-small)
  recipe=(late_starts=0.7 wild_starts=0.22 risk_floor=0.01 loose_cost=0 crowding=0.65)
  leg 200 "${recipe[@]}" disorder_cost=0.0002 --shape "32x48x4 heads=8 floors level=6
    0123:8-14 0145:8-14 4567:6-11 2367:6-11 4589:6-10 2456:7-12 048c:7-11
    012:0-9 123:0-9 456:0-9 567:0-9 89a:0-8 9ab:0-8 cde:0-7 def:0-7 48c:0-8 59d:0-8 26a:0-9 6ae:0-8 37b:0-9 7bf:0-8
    45677:0-8 89abb:0-8 cdeff:0-8 26aee:0-8 37bff:0-8 67abb:0-8 abeff:0-8 9adee:0-8 89cdd:0-8 569aa:0-8 23677:0-8 45899:0-8 keep=14000"
  recipe+=(first_horizon=400 disorder_cost=0.0001 free_from=5 corner_cost=0.00003 snakes=0.02 late_moves=1000
    wings=1 eb.a/dc.9=3 ed.a/cb.9=5 ba.e/c9.d=3 edcb/..9a=6 edcb/a9..=2 edcb/...a=2 dcba/...9=4)
  leg 250 "${recipe[@]}" given_starts=0.3 loyalty=0.5 row_rate=0.03 head_rate=0.00015
  recipe+=(given_starts=0.2 loyalty=0.2)
  leg 250 "${recipe[@]}" row_rate=0.015 head_rate=0.00007 coarse_below=2000
  # The rows are rounded for the download, and then the rest learns to suit them.
  leg 4 "${recipe[@]}" row_rate=0.003 head_rate=0.00002 coarse_below=70000
  leg 25 "${recipe[@]}" row_rate=0.002 head_rate=0.00005 coarse_below=100000
  ;;
4x4)
  leg 200 loose_cost=0
  leg 1100 loose_cost=0 disorder_cost=0.0001 first_horizon=400 row_rate=0.04 head_rate=0.00015 unmerged_cost=0.0001
  recipe=(first_horizon=400 loose_cost=0 disorder_cost=0.00004 unmerged_cost=0.00003 hope=0.8 take_backs=12 coarse_below=64)
  leg 1500 "${recipe[@]}" row_rate=0.025 head_rate=0.0001
  leg 1500 "${recipe[@]}" row_rate=0.012 head_rate=0.00005
  # It is shown the wing and the snake, and held to them less and less.
  recipe+=(free_from=5 corner_cost=0.00002 snakes=0.02 late_starts=0.66 wild_starts=0.32)
  leg 600 "${recipe[@]}" coarse_below=0 patience=4 loyalty=0.6 given_starts=0.5 late_moves=700 row_rate=0.03 head_rate=0.00012 \
    wings=3 eb.a/dc.9=15 ed.a/cb.9=20 ba.e/c9.d=15 f.cb/e.da/...9=100 f.bc/e.ad/...9=30 \
    edcb/..9a=30 edcb/a9..=10 edcb/...a=10 dcba/...9=15 eda./cb..=10 feb./dca.=10
  leg 900 "${recipe[@]}" coarse_below=0 patience=4 loyalty=0.2 given_starts=0.3 late_moves=1000 row_rate=0.016 head_rate=0.00007 \
    wings=2 eb.a/dc.9=5 ed.a/cb.9=10 ba.e/c9.d=5 f.cb/e.da/...9=80 f.bc/e.ad/...9=30 \
    edcb/..9a=12 edcb/a9..=5 edcb/...a=5 dcba/...9=8 feb./dca.=10
  recipe+=(loyalty=0.1 wings=1 eb.a/dc.9=3 ed.a/cb.9=5 ba.e/c9.d=3 f.cb/e.da/...9=40 f.bc/e.ad/...9=12
    edcb/..9a=6 edcb/a9..=3 edcb/...a=3 dcba/...9=4 feb./dca.=8)
  leg 1000 "${recipe[@]}" given_starts=0.15 row_rate=0.009 head_rate=0.00004
  # Without search, games are lost on easy boards too, so those are practised last.
  recipe+=(given_starts=0.1 late_starts=0.6)
  leg 220 "${recipe[@]}" crowding=0.55 wild_starts=0.25 row_rate=0.009 head_rate=0.00003
  leg 360 "${recipe[@]}" crowding=0.6 wild_starts=0.3 risk_floor=0.007 corner_cost=0 row_rate=0.007 head_rate=0.00002
  ;;
*)
  echo "there is no network $name" >&2
  exit 2
  ;;
esac
cp "$name.$legs" "$name.net"
