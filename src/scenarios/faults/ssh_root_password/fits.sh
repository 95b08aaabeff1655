# shellcheck shell=bash
absent "/etc/ssh/sshd_config.d/$DROP_IN.conf"
sshd_takes_drop_ins
settings=$(sshd -T -C "user=root,host=$CONTROLLER_ADDRESS,addr=$CONTROLLER_ADDRESS")
! grep -iE '^((allow|deny)(users|groups)|authenticationmethods) ' <<<"$settings" | grep -qviE ' any$' ||
  echo 'its sshd limits who may log in, or how'
! grep -qix 'permitrootlogin yes' <<<"$settings" || ! grep -qix 'passwordauthentication yes' <<<"$settings" ||
  echo 'its sshd already lets root in with a password'
