# shellcheck shell=bash
# Which boot this is, whether another is planned, and all that decides whether a login works.
echo '== boot'
read -r boot </proc/sys/kernel/random/boot_id && echo "$boot"
echo '== state'
systemctl is-system-running
echo '== scheduled'
[[ -s /run/systemd/shutdown/scheduled ]] && echo "/run/systemd/shutdown/scheduled:$(</run/systemd/shutdown/scheduled)"
shopt -s nullglob
services=()
for timer in /run/systemd/transient/*.timer /run/systemd/units/invocation:*.timer; do
  timer=${timer##*[/:]}
  services+=({/run/systemd/transient,/etc/systemd/system}/"${timer%.timer}".service)
done
grep -rsE 'reboot|shutdown|poweroff|kexec' /etc/crontab /etc/cron.d /var/spool/cron "${services[@]}"
pgrep -af 'sleep .*(reboot|shutdown|poweroff)'
echo '== access'
{
  find /etc/{ssh,pam.d,security,passwd,shadow,group,sudoers,sudoers.d,hosts.allow,hosts.deny,nologin} \
    /run/{nologin,sshd.pid} /usr/sbin/sshd /usr/bin/{sudo,bash} "$LOGIN_HOME"/.{ssh,bashrc,profile} -printf '%p %C@\n'
  stat -c '%a %u' / /etc "${LOGIN_HOME%/*}" "$LOGIN_HOME"
  printf '%s\n' "$(</proc/net/route)"
  while read -r _ address _ state _ _ _ _ _ inode _; do
    [[ $state == 0A && $((16#${address#*:})) == "$SSH_PORT" ]] && echo "$address $inode"
  done <<<"$(</proc/net/tcp)"
} 2>/dev/null | md5sum
