# shellcheck shell=bash
make_volume "${DISKS[0]}" 16 "/var/lib/$JOB"
put job "/usr/local/bin/$JOB" 755
put job.service "/etc/systemd/system/$JOB.service"
[[ $HELD_BY == processor ]] || fsfreeze --freeze "/var/lib/$JOB"
systemctl start "$JOB.service"

# The average takes minutes to rise by itself, so more processes lift it for a moment.
workers=$((PER_CORE * $(nproc)))
# shellcheck disable=SC2016 # Perl's variables.
nice -n 19 perl -e '
  my $workers = shift;
  my @extra = map { my $pid = fork // die "$!\n"; if (!$pid) { alarm 120; 1 while 1 } $pid } 1 .. 3 * $workers;
  for (1 .. 100) {
    open(my $load, "<", "/proc/loadavg") or last;
    last if (split " ", <$load>)[0] >= 0.9 * $workers;
    sleep 1;
  }
  kill "KILL", @extra;
  1 while wait > 0;' "$workers"
