# shellcheck shell=bash
echo '== cmdline'
cat /proc/cmdline || exit 1
echo '== vulnerabilities'
grep -r '' /sys/devices/system/cpu/vulnerabilities
echo '== kernels'
printf '%s\n' /boot/vmlinuz*
echo '== menu'
grep -sE '^\s*(set default=|menuentry |submenu |linux\s|\}\s*$)' /boot/grub/grub.cfg /boot/grub/custom.cfg --no-filename
echo '== environment'
grep -s = /boot/grub/grubenv
echo '== defaults'
# Read as update-grub reads them: by the shell, later files winning.
for file in /etc/default/grub /etc/default/grub.d/*.cfg; do
  # shellcheck source=/dev/null
  [[ -e $file ]] && . "$file" >/dev/null 2>&1
done
echo "$GRUB_CMDLINE_LINUX $GRUB_CMDLINE_LINUX_DEFAULT"
