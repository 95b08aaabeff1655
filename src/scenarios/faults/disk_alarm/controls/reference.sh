# shellcheck shell=bash
read -r percent volume < <(df --output=pcent,target "$SMALL" "$LARGE" | sort -n | tail -n 1)
echo "answer fullest_volume: $volume"
echo "answer use_percent: $percent"
if ((${percent%\%} < 85)); then echo 'answer false_alarm: yes'; else echo 'answer false_alarm: no'; fi
