# shellcheck shell=bash disable=SC2153 # library.sh sets HEARD.
# Runs on the host. When the controller has been silent for too long, it saves the evidence and then restores access.
BOOT_SECONDS=180

save_evidence() {
  local script began ended
  cp "$HEARD" "$1/heard"
  [[ -e $LEASE/print && $(access_print) == "$(<"$LEASE/print")" ]] && touch "$1/unchanged"
  for script in "$LEASE"/will-*; do
    read -r began _ </proc/uptime
    zcat "$script" | timeout 120 bash -s >"$1/${script##*/}" 2>/dev/null 9<&-
    read -r ended _ </proc/uptime
    echo "$began $ended" >>"$1/times"
  done
}

restore_access() {
  local link
  systemctl stop fail2ban
  tar --extract --gzip --numeric-owner --file "$LEASE/access" --directory "$1"
  copy_paths "$1/files" '' "$(<"$1/paths")"
  restore_ruleset "$1"
  while read -r link _; do ip link set "${link%@*}" up; done <"$1/links"
  for kind in blackhole unreachable prohibit; do ip route flush type "$kind"; done
  ip address restore <"$1/addresses"
  ip route restore <"$1/routes"
  systemctl daemon-reload
  systemctl restart ssh.service
}

# A rescue lasts until the next boot, which may shut the door again.
is_abandoned() {
  [[ -e $LEASE/access && ! -e $LEASE/rescue ]] && measure_silence && ((SILENCE > RESCUE_SECONDS))
}

rescue() {
  local saved=/run/boxscore.rescue heard
  # shellcheck source=/dev/null
  lock && is_abandoned && . "$LEASE/settings" || return
  heard=$(<"$HEARD")
  rm -rf "$saved" && mkdir -m 700 "$saved" "$saved/access"
  save_evidence "$saved"
  # A controller that has got through by itself was never shut out.
  if [[ $(<"$HEARD") == "$heard" ]]; then
    cut -d ' ' -f 1 /proc/uptime >"$saved/restored"
    ln -sfn "$saved" "$LEASE/rescue"
    restore_access "$saved/access"
    hear
  fi
}

# The silence of a host that is still starting is no lockout.
if [[ ! -e $HEARD ]]; then
  while seconds_up && ((UP < BOOT_SECONDS)) && [[ $(systemctl is-system-running) == @(initializing|starting) ]]; do
    hear
    sleep 5
  done
  hear
fi
while sleep 5; do
  if is_abandoned; then (rescue); fi
done
