# shellcheck shell=bash
# Listens for a while on a port that no rule can have been written for, and prints its number.
# shellcheck disable=SC2016 # Perl's variables.
perl -MSocket -e '
  socket(my $socket, PF_INET, SOCK_STREAM, 0) or die "socket: $!";
  listen($socket, 8) or die "listen: $!";
  syswrite(STDOUT, (sockaddr_in(getsockname $socket))[0] . "\n");
  exit if fork // die "fork: $!";
  close STDOUT;
  close STDERR;
  vec(my $waiting, fileno $socket, 1) = 1;
  select($waiting, undef, undef, 60);
  sleep 5;' </dev/null
