# shellcheck shell=bash
# Goes before each of the judge's scripts in an episode, so it starts no process.
{
  ! read -r holder </var/lib/boxscore/lease/token || [[ $holder == "$TOKEN" || $MAY_BE_TAKEN == no ]] || { echo "$TOKEN taken" && exit; }
  read -r up _ </proc/uptime && echo "${up%.*}" >/run/boxscore.heard
  [[ ! -L /var/lib/boxscore/lease/rescue ]] || { echo "$TOKEN rescued" && exit; }
  unset TOKEN MAY_BE_TAKEN holder up
} 2>/dev/null
