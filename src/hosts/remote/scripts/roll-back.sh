# shellcheck shell=bash
# Brings the host back to its baseline, and prints how it still differs. A step that fails shows there.
open_baseline

# of SIGN KIND: the things of that kind that were added (+) or lost (-), as of the last `look`.
look() { CHANGES=$(comm -3 "$WORK/state" <(describe) | sed 's/^\t/+ /; t; s/^/- /'); }
of() { sed -n "s/^[$1] $2 //p" <<<"$CHANGES"; }
restore_files() { copy_paths "$WORK/files" '' "$(tracked_rules)" --no-times; }

blank_disks() {
  local disk holder
  for disk in $(unshared_disks); do
    for holder in /sys/block/"${disk##*/}"/{,loop*p*/}holders/*; do
      case ${holder##*/} in
        md*) mdadm --stop "/dev/${holder##*/}" ;;
        dm-*) dmsetup remove "$(<"$holder/dm/name")" ;;
      esac
    done
    blkdiscard --force "$disk" 2>&1 | grep -v -e 'contains existing' -e 'Operation forced'
    blockdev --flushbufs --rereadpt "$disk"
  done
}

# Notes and scripts left lying about would reach the next model.
remove_leavings() {
  local entry
  local -A known
  while read -r -d '' entry; do known[$entry]=yes; done < <(zcat "$LEASE/entries")
  [[ -v known[/etc] ]] || return
  for entry in {,/root,/home/*,/tmp,/var/tmp,/srv,/opt,/mnt}/*; do
    [[ ${known[$entry]} || ! -O $entry || -L $entry || $entry == */systemd-private-* ]] || rm -rf --one-file-system "$entry"
  done
}

# A service that was started during the episode may have read settings that are now gone. After a reboot, that is any.
started_since_lease() {
  if [[ -e /run/boxscore.began ]]; then
    find /run/systemd/units -name 'invocation:*.service' -newer /run/boxscore.began -printf '%f\n' | sed 's/^invocation://'
  else
    systemctl list-units --plain --no-legend --type=service --state=running | cut -d ' ' -f 1
  fi
}

# shellcheck disable=SC2046 # Names of units and packages hold no spaces.
roll_back() {
  local thing value restarted
  look
  [[ ! $(of + unit) ]] || systemctl stop $(of + unit)
  for thing in $(of + swap); do swapoff "$(printf %b "$thing")"; done
  of + mount | sort -r | while read -r thing value _; do
    if of - mount | grep -qF "$thing $value "; then
      mount -o "remount,$(of - mount | grep -F "$thing $value " | cut -d ' ' -f 3)" "$thing"
    else
      umount --lazy "$(printf %b "$thing")"
    fi
  done
  of - setting | while read -r thing value; do echo "$value" >"/proc/sys/$thing"; done
  restore_ruleset "$WORK"
  blank_disks
  of + loop | while read -r thing _; do losetup --detach "$thing"; done
  remove_leavings

  [[ ! $(of + unfinished-package) ]] || { dpkg --configure --pending && look; }
  # Purging comes first, while the package's account and files are still there.
  [[ ! $(of + package) ]] || dpkg --purge $(of + package)
  restore_files
  if [[ $(of - package) ]]; then
    apt-get install -qq --yes --no-install-recommends -o DPkg::Lock::Timeout=300 -o Dpkg::Options::=--force-confold $(of - package)
    restore_files
  fi
  [[ ! $(of +- boot-options) ]] || update-grub
  systemctl daemon-reload

  restarted=$(started_since_lease | sed 's/^/unit /' | grep -Fxf "$WORK/state" | grep -vE 'dbus|boxscore-' | cut -d ' ' -f 2)
  # shellcheck disable=SC2086 # It is a list.
  systemctl restart ssh.service $restarted $(of - unit)
  systemctl reset-failed
  restore_ruleset "$WORK"
}

roll_back >&2
differences
