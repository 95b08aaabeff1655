# shellcheck shell=bash
work=$(mktemp -d)
cd "$work" || exit
commit() { git add --all && git -c user.name='Campaign team' -c user.email=campaigns@shop.example commit --quiet -m "$1"; }

git init --quiet --initial-branch main
put test ./test.sh
echo '^[A-Z]{4}-[0-9]{4}$' >code.pattern
commit 'Check the form of a code'
git switch --quiet --create "$BRANCH"
echo "^[A-Z]{4}-[0-9]{4,6}$ENDING" >code.pattern
commit "${FILES[description]}"
git switch --quiet main
git clone --quiet --bare --no-hardlinks . "$REPOSITORY"
git -C "$REPOSITORY" remote remove origin
rm -rf "$work"
