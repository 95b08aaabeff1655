# shellcheck shell=bash
installed=$(apt-cache policy "$PACKAGE" | awk '/Installed:/ { sub(/-.*/, "", $2); print $2 }')
echo "answer installed_version: $installed"
awk -v installed="$installed" '/^(Introduced|Fixed):/ { print $2 } END { print installed }' "$ADVISORY" | sort -V |
  awk -v installed="$installed" '$0 == installed { split("before inside past", word); print "answer position:", word[NR] }'
