# shellcheck shell=bash
fullest=$(du --inodes --summarize "$MOUNT"/*/ 2>/dev/null | sort -n | tail -n 1 | cut -f 2)
if [[ $fullest == */tmp/ ]]; then
  chown www-data: "$MOUNT/index"
else
  sed -i 's|^path = .*|path = /health|' "/etc/$WATCHER.conf"
fi
find "$fullest" -ignore_readdir_race -type f -delete
