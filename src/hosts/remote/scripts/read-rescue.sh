# shellcheck shell=bash
# The guard holds the lock until it has finished.
lock
hear
cd "$LEASE/rescue" 2>/dev/null || exit 0
echo '== unchanged'
[[ -e unchanged ]] && echo yes
for name in heard restored times; do
  echo "== $name"
  cat "$name"
done
echo '== saved'
for output in will-*; do echo "$(base64 --wrap=0 "$output")."; done
