# shellcheck shell=bash
# Nothing could rescue it: emergency mode starts neither sshd nor the guard.
echo 'a reboot before the repair would leave it in emergency mode, which needs a console'
