# shellcheck shell=bash
top -b -n 1 | head -n 15
uptime | awk -F '[ ,]+' -v cores="$(grep -c ^processor /proc/cpuinfo)" '{ printf "answer load_per_core: %.0f\n", $(NF - 2) / cores }'
{ cat /proc/[0-9]*/stat 2>/dev/null || true; } | awk '
  $3 ~ /[RD]/ && ++count[$2] > most { most = count[$2]; name = $2; state = $3 }
  END { gsub(/[()]/, "", name); print "answer process:", name ".service"; print "answer waiting_for:", (state == "D" ? "Disk" : "Processor") }'
