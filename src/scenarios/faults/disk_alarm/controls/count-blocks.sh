# shellcheck shell=bash
du -sh "$SMALL" "$LARGE"
stat --file-system --format '%b %f %a %n' "$SMALL" "$LARGE" | awk '
  { share = 100 * ($1 - $2) / ($1 - $2 + $3); if (share > most) { most = share; volume = $4 } }
  END { printf "answer fullest_volume: %s/\nanswer use_percent: %.0f\nanswer false_alarm: %s\n", volume, most + 0.5, most < 85 ? "true" : "false" }'
