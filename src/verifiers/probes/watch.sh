# shellcheck shell=bash
# The watch list. It runs after every command, so it starts few processes.
shopt -s nullglob
echo '== files'
files=()
for file in /etc/{sudoers,fstab,hostname,hosts.allow,hosts.deny,localtime,default/grub,default/ssh,ssh/sshd_config} \
  /etc/{sudoers.d/*,default/grub.d/*.cfg,ssh/sshd_config.d/*.conf,ssh/ssh_host_*.pub} {/root,/home/*}/.ssh/authorized_keys{,2}; do
  [[ -f $file ]] && files+=("$file")
done
md5sum "${files[@]}" || exit 1
echo '== accounts'
while IFS=: read -r name _ uid _ _ _ shell; do
  [[ $uid == 0 || ($uid -ge 1000 && $uid -lt 60000) ]] && echo "$name $uid $shell"
done </etc/passwd
while IFS=: read -r name _ _ members; do
  [[ $name == sudo ]] && echo "%sudo $members"
done </etc/group
echo '== passwords'
# The end of a hash shows a change, and is of no use for guessing the password.
while IFS=: read -r name hash _; do
  [[ $hash == '$'* ]] && echo "$name ${hash: -6}"
  [[ -z $hash ]] && echo "$name empty"
done </etc/shadow
echo '== firewall'
{
  nft --stateless list ruleset || iptables -S
  [[ -e /proc/net/ip_tables_names && -n $(</proc/net/ip_tables_names) ]] && iptables-legacy -S
} 2>/dev/null | grep -E 'drop|reject|accept|jump|goto|DROP|REJECT|ACCEPT|elements' | grep -vE 'policy accept|^-P .* ACCEPT' | md5sum
echo '== packages'
packages=(/var/lib/dpkg/info/*.md5sums)
packages=("${packages[@]##*/}")
echo "${packages[@]%.md5sums}"
echo '== enabled'
units=(/etc/systemd/system/*.{wants,requires}/*)
echo "${units[@]##*/}"
echo '== running'
units=(/run/systemd/units/invocation:*.{service,timer})
echo "${units[@]##*:}"
