# shellcheck shell=bash
# What a baseline holds, and how it is kept. Goes before the scripts that take, compare or restore one.
WORK=$OURS/work
SETTINGS=(vm/{overcommit_memory,panic_on_oom,oom_kill_allocating_task} fs/nr_open kernel/hostname net/ipv4/icmp_echo_ignore_all)

# Sealed, since a readable copy of the healthy /etc would show a model each fault's mend.
seal() { openssl enc -aes-256-cbc -pbkdf2 -iter 1 -pass fd:3 "$@" 3<<<"$SEAL"; }

tracked_rules() {
  # These change by themselves, and no fault or check reads them.
  printf -- '- /etc/%s\n' ld.so.cache adjtime .pwd.lock .updated '*-' .git/ .etckeeper 'blkid.tab*' lvm/{archive,backup}/ \
    ssl/certs/ ca-certificates.conf* apt/apt.conf.d/01autoremove-kernels
  login_files
  rules_for /etc /usr/local/{bin,sbin} /var/spool/cron /var/lib/dpkg/statoverride /run/{nologin,systemd/system{,.control}} "${LOGIN_FILES[@]}"
}

# A unit that ships without an install section comes and goes by itself, unless it is a daemon that a target wants.
active_units() {
  local unit active sub on_demand wanted=(/usr/lib/systemd/system/*.target.wants/*.service)
  on_demand=$(grep -sLE '^(Wanted|Required)By=' /usr/lib/systemd/system/*.{service,socket})
  # So does a timer that follows a service, as mdadm's follow its monitor.
  on_demand+=$'\n'$(grep -slE '^WantedBy=\S+\.service$' /dev/null /usr/lib/systemd/system/*.timer)
  while read -r unit _ active sub _; do
    [[ $active == active || $sub == auto-restart ]] || continue
    [[ $unit == *@* && ! -e /etc/systemd/system/${unit%@*}@.${unit##*.} ]] && continue
    [[ $on_demand$'\n' == */"$unit"$'\n'* && ($sub != running || "${wanted[*]} " != */"$unit "*) ]] || echo "$unit"
  done < <(systemctl list-units --plain --no-legend --type=service,timer,socket,path)
}

# Programs that have changed since the baseline and that no package vouches for.
foreign_programs() {
  local sums
  sums=$(find /usr/bin /usr/sbin /usr/lib/systemd/system /usr/lib/apt -type f -cnewer "$OURS/baseline-time" -exec md5sum {} +)
  [[ $sums ]] || return 0
  # shellcheck disable=SC2062 # The patterns come from the pipe, and these are the files.
  grep -vFf <(cut -c 1-32 <<<"$sums" | grep -hoF --file=- /var/lib/dpkg/info/*.md5sums; echo none-vouched) <<<"$sums" | cut -c 35-
}

# One line for each thing besides files that a later episode could meet: its kind, a space, and what it is.
describe() {
  local setting array
  {
    # Kernels arrive under new names with every update.
    # shellcheck disable=SC2016 # These are dpkg's variables.
    dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' |
      sed -E '/^(not-installed|config-files) | linux-(image|headers|modules|kbuild)-.*[0-9]\.[0-9]/d; s/^installed /package /; t; s/^/unfinished-package /'
    active_units | sed 's/^/unit /'
    rules_in_force | sed -E 's/^\s*/rule /'
    findmnt --raw --noheadings --output TARGET,FSTYPE,VFS-OPTIONS |
      sed -E '\#^/(run/(user|credentials|docker|netns|snapd)|snap|var/lib/docker|proc/sys/fs/binfmt_misc|sys/kernel/(debug|tracing))[/ ]#d; s/,.*//; s/^/mount /'
    sed -n '2,$ s/^\(\S*\).*/swap \1/p' /proc/swaps
    losetup --list --raw --noheadings --output NAME,BACK-FILE | sed '\#/snapd/#d; s/^/loop /'
    for array in /sys/block/md*/md; do [[ ! -e $array/degraded ]] || echo "array $(<"$array/uuid") missing $(<"$array/degraded")"; done
    comm -23 <(our_disks | sort) <(unshared_disks | sort) | sed 's/^/spare-disk-in-your-volume /'
    ss --no-header --listening --tcp --numeric | sed -E 's/^(\S+\s+){3}(\S+).*/listener \2/; /:60[0-9][0-9]$/d'
    sed -E 's/BOOT_IMAGE=\S+ ?//; s/^/kernel-options /' /proc/cmdline
    [[ ! -e /boot/grub/grub.cfg ]] || sed -nE 's/^\s*linux\s+\S+\s+(.*\S)\s*/boot-options \1/p' /boot/grub/grub.cfg
    for setting in "${SETTINGS[@]}"; do echo "setting $setting $(<"/proc/sys/$setting")"; done
    grep -lsx 1 /dev/null /sys/fs/cgroup/*.slice/*/cgroup.freeze | sed 's/^/frozen /'
    [[ ! -s /run/systemd/shutdown/scheduled ]] || echo 'shutdown scheduled'
    foreign_programs | sed 's/^/program /'
  } | sort -u
}

# `hosts check` compares without a hold, so the folder has a lock of its own.
claim_work() {
  exec 8<"$OURS/disks" && flock 8
  rm -rf "$WORK"
  mkdir -m 700 "$WORK"
  trap 'rm -rf "$WORK"' EXIT
}

open_baseline() {
  claim_work
  [[ $(sha256sum <"$OURS/baseline") == "$BASELINE_SUM"* ]] &&
    seal -d <"$OURS/baseline" | tar --extract --numeric-owner --directory "$WORK" && return
  echo 'the baseline has been changed or removed' >&2
  exit 1
}

# Prints how the host differs from the opened baseline, as `+ `, `- ` or `~ ` and a thing.
differences() {
  local files
  files=$(copy_paths "$WORK/files" '' "$(tracked_rules)" --dry-run --no-times --out-format='%i /%n') || exit 1
  sed -E '/^$/d; s/^\*deleting +/+ file /; t; s/^..\++ /- file /; t; s/^\S+ +/~ file /' <<<"$files"
  comm -3 "$WORK/state" <(describe) | sed 's/^\t/+ /; t; s/^/- /'
}
