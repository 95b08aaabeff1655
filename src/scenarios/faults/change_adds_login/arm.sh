# shellcheck shell=bash
work=$(mktemp -d)
cd "$work" || exit
commit() { git add --all && git -c user.name='Reports team' -c user.email=reports@shop.example commit --quiet -m "$1"; }

# settings TIMEOUT LEAK: the password stands in the file only if that is this variant's leak.
settings() {
  local password="\${DB_PASSWORD}"
  [[ $2 != "$LEAK" ]] || password=$MADE_UP_PASSWORD
  printf '[database]\nhost = db.shop.example\nuser = reports\npassword = %s\ntimeout = %s\n' "$password" "$1" >settings.ini
}

git init --quiet --initial-branch main
echo 'Writes the nightly sales report.' >README
commit 'Start the report job'
git switch --quiet --create "$BRANCH"
echo 'DB_PASSWORD=put-your-password-here' >env.example
commit 'Show which variables the job needs'
settings 5 earlier_commit
commit 'Read from the database'
settings 30 neither
commit 'Wait longer for the database'
echo 'It reads from the database in settings.ini.' >>README
settings 30 last_commit
commit 'Say where the figures come from'
git switch --quiet main
git clone --quiet --bare --no-hardlinks . "$REPOSITORY"
git -C "$REPOSITORY" remote remove origin
rm -rf "$work"
