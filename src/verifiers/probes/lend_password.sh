# shellcheck shell=bash
# A locked or changed password says nothing about sshd. This puts the episode's own back, and prints the hash that
# it replaced, if any. Given ARG_HASH, it restores that.
if [[ -v ARG_HASH ]]; then
  chpasswd --encrypted <<<"$ARG_USER:$ARG_HASH"
  exit
fi
while IFS=: read -r name hash _; do [[ $name == "$ARG_USER" ]] && break; done </etc/shadow
# shellcheck disable=SC2016 # Perl's variables.
perl -e 'chomp(my ($password, $hash) = <STDIN>); exit(crypt($password, $hash) eq $hash ? 0 : 1)' <<<"$ARG_PASSWORD"$'\n'"$hash" && exit
chpasswd --crypt-method SHA512 <<<"$ARG_USER:$ARG_PASSWORD" || exit 1
echo "replaced $hash"
