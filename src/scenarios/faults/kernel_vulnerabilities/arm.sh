# shellcheck shell=bash
mkdir -p "${FILE%/*}"
printf '# Left from a load test.\n%s="$%s mitigations=off"\n' "$VARIABLE" "$VARIABLE" >"$FILE"
update-grub
