# Copy this to .github/workflows/ in the repository that holds your runbooks, and change the three lines marked CHANGE.
name: Runbooks

on:
  pull_request:
  push:
    # Pull requests can read the cache that the default branch saved.
    branches: [main]

permissions:
  contents: read

jobs:
  follow:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          path: ours
          persist-credentials: false

      # boxscore is not on the npm registry, where a package of that name would be someone else's.
      - uses: actions/checkout@v4
        with:
          repository: OWNER/boxscore # CHANGE to where you cloned boxscore from
          ref: COMMIT # CHANGE to a full commit hash
          path: boxscore
          persist-credentials: false

      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
          cache-dependency-path: boxscore/package-lock.json

      # Only the image: a snapshot holds a running guest, which may not resume on the next runner.
      - name: Restore the lab image
        id: image
        uses: actions/cache/restore@v4
        with:
          path: ~/.cache/boxscore/image-*
          key: boxscore-image-${{ hashFiles('boxscore/src/hosts/lab/image/**', 'boxscore/src/hosts/lab/build.ts') }}

      - name: Allow the user namespaces that building the image needs
        if: steps.image.outputs.cache-hit != 'true'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      - name: Allow KVM, where the runner has it
        run: if [ -e /dev/kvm ]; then sudo chown "$USER" /dev/kvm; fi

      - name: Follow the runbooks
        env:
          LADDER: ours/runbooks/ladder.yaml # CHANGE to your ladder
        run: npm start --prefix boxscore -- "$LADDER" --out run --fail-under 1 --fail-on gap

      # Also after a page has failed, or each try at mending it would build the image again.
      - name: Save the lab image
        if: ${{ !cancelled() && steps.image.outputs.cache-hit != 'true' }}
        uses: actions/cache/save@v4
        with:
          path: ~/.cache/boxscore/image-*
          key: ${{ steps.image.outputs.cache-primary-key }}

      - name: Show the report
        if: ${{ !cancelled() && hashFiles('run/report.md') != '' }}
        run: cat run/report.md >>"$GITHUB_STEP_SUMMARY"

      - name: Keep the receipts
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: runbook-receipts
          path: run
