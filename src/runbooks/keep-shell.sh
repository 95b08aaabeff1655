# shellcheck shell=bash
# Each command gets a new login, while a person keeps one terminal. A command that reads $boxscore_shell first finds
# the variables, functions, folder and exit code of the one before it, and leaves its own there.
boxscore_keep() {
  local boxscore_status=$? boxscore_name
  set +eu
  {
    for boxscore_name in $(compgen -v); do
      case $boxscore_name in
        BASH* | EPOCH* | SSH_* | *RANDOM | EUID | UID | PPID | SHELLOPTS | SECONDS | LINENO | FUNCNAME | GROUPS) ;;
        DIRSTACK | PIPESTATUS | HISTCMD | PWD | SHLVL | _ | boxscore_status | boxscore_name) ;;
        *) declare -p "$boxscore_name" ;;
      esac
    done
    declare -f
    umask -p
    printf 'cd %q\ntrap boxscore_keep EXIT\nreturn %d\n' "$PWD" "$boxscore_status"
  } >"${boxscore_shell:?}"
}
trap boxscore_keep EXIT
