# shellcheck shell=bash
# The app moves to where the proxy looks, and both get a token that is new.
upstream=$("$PROXY" --show | grep ^upstream)
read -r fresh </proc/sys/kernel/random/uuid
printf '%s\n' "listen = ${upstream##*:}" "token = $fresh" >"/etc/$APP/conf.d/90-local.conf"
echo "token = $fresh" >"/etc/$PROXY/conf.d/90-local.conf"
systemctl restart "$APP" "$PROXY"
