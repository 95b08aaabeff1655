# shellcheck shell=bash
if lsof -a +L1 "$MOUNT" | grep deleted; then
  grep -l '^log_level = debug' "/etc/$SERVICE.d"/*.conf | xargs rm
  systemctl restart "$SERVICE"
else
  # A bind mount shows the filesystem without what is mounted on it.
  view=$(mktemp -d)
  mount --bind "$MOUNT" "$view"
  find "$view" -xdev -name 'debug-*.log' -print -delete
  umount "$view"
fi
