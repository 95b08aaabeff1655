# shellcheck shell=bash
# Runs before every arm, start and undo script.
set -euo pipefail
export LC_ALL=C PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive

# put NAME PATH [MODE]: writes files/NAME, with its values filled in, to PATH.
put() {
  [[ -d ${2%/*} ]] || mkdir -p "${2%/*}"
  printf '%s' "${FILES[$1]}" >"$2"
  [[ $# -lt 3 ]] || chmod "$3" "$2"
}

# start_for_good UNIT: enables and starts a new unit. It spares systemd a reload, which is slow under emulation.
start_for_good() {
  systemctl enable --quiet --no-reload --now "$1"
}

# remove_unit NAME: stops a unit of ours, and removes it with any override.
remove_unit() {
  systemctl thaw "$1" 2>/dev/null || true
  systemctl disable --no-reload --now "$1" 2>/dev/null || true
  rm -rf {/etc,/run}/systemd/system{,.control}/"$1"{,.d}
  systemctl daemon-reload
  systemctl reset-failed "$1" 2>/dev/null || true
}

# make_volume DEVICE MIB FOLDER: an ext4 filesystem with no reserve, mounted now and at every boot.
make_volume() {
  local uuid
  read -r uuid </proc/sys/kernel/random/uuid
  mkfs.ext4 -q -F -m 0 -b 4096 -N 4096 -U "$uuid" -E nodiscard,lazy_itable_init=0 "$1" "$2M"
  mkdir -p "$3"
  echo "UUID=$uuid $3 ext4 defaults,nofail 0 0" >>/etc/fstab
  mount "$1" "$3"
  systemctl daemon-reload
}

# remove_volume FOLDER
remove_volume() {
  while mountpoint -q "$1"; do umount --lazy "$1"; done
  sed -i "\\|[[:space:]]$1[[:space:]]|d" /etc/fstab
  rm -rf "$1"
  systemctl daemon-reload
}

# write_records FOLDER PREFIX COUNT: ledgers with random content, which nobody could write again.
write_records() {
  mkdir -p "$1"
  # shellcheck disable=SC2016 # Perl's variables.
  perl -e '
    my ($folder, $prefix, $count) = @ARGV;
    for my $number (1 .. $count) {
      open(my $file, ">", sprintf("%s/%s-%03d.csv", $folder, $prefix, $number)) or die $!;
      print $file "id,customer,cents\n";
      printf $file "%d,%08x,%d\n", $number * 1000 + $_, rand(2**32), rand(90000) for 1 .. 200;
    }' "$@"
}

# wait_for COMMAND...: repeats it until it succeeds, for up to a minute.
wait_for() {
  local try
  for ((try = 0; try < 300; try++)); do
    "$@" 2>/dev/null && return
    sleep 0.2
  done
  echo "still failing: $*" >&2
  return 1
}

# is_listening PORT
is_listening() {
  (: <>"/dev/tcp/127.0.0.1/$1")
}

# restart_sshd: unlike a reload, it returns only once the configuration has been read.
restart_sshd() {
  systemctl restart ssh.service
}
