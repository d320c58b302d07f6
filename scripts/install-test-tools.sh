#!/bin/sh
# Installs Chromium, axe-core, actionlint, gh and GitHub's GraphQL schema where it can.
# A test without its tool skips loudly, or fails in CI.
tools=.venv/tools
has() { command -v "$1" >/dev/null 2>&1; }

apt_install() {
  has apt-get || return 1
  if [ "$(id -u)" = 0 ]; then as_root=; elif sudo -n true 2>/dev/null; then as_root="sudo -n"; else return 1; fi
  $as_root apt-get update -qq && $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

if ! .venv/bin/python -m scripts.browsers; then
  apt_install chromium || .venv/bin/playwright install chromium || echo "Could not install Chromium." >&2
fi

if [ ! -f $tools/axe/node_modules/axe-core/axe.min.js ]; then
  { has npm && npm install --silent --no-audit --no-fund --prefix $tools/axe axe-core@4; } ||
    echo "Could not install axe-core, which needs npm." >&2
fi

if [ -z "${ACTIONLINT:-}" ] && ! has actionlint && [ ! -x $tools/bin/actionlint ]; then
  { has micromamba && micromamba create -q -y -p "$PWD/$tools/actionlint" -c conda-forge actionlint >/dev/null &&
    mkdir -p $tools/bin && ln -sf ../actionlint/bin/actionlint $tools/bin/actionlint; } ||
    echo "Could not install actionlint. Put it on PATH to have the workflows checked." >&2
fi

if ! has gh && [ ! -x $tools/bin/gh ]; then
  { has micromamba && micromamba create -q -y -p "$PWD/$tools/gh" -c conda-forge gh >/dev/null &&
    mkdir -p $tools/bin && ln -sf ../gh/bin/gh $tools/bin/gh; } || apt_install gh ||
    echo "Could not install gh. Put it on PATH to have the import tested." >&2
fi

if [ ! -f $tools/github-schema/node_modules/@octokit/graphql-schema/schema.graphql ]; then
  { has npm && npm install --silent --no-audit --no-fund --prefix $tools/github-schema @octokit/graphql-schema@16; } ||
    echo "Could not install GitHub's GraphQL schema, which needs npm." >&2
fi
