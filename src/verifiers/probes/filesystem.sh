# shellcheck shell=bash
echo '== mount'
findmnt --noheadings --raw --output UUID,FSTYPE,OPTIONS,FSROOT --mountpoint "$ARG_PATH" || exit 0
echo '== df'
df -P -k "$ARG_PATH" || exit 1
echo '== statfs'
stat --file-system --format '%S %b %f %a' "$ARG_PATH"
