#!/usr/bin/env bash
# Runs every test, after setting up what they need beyond Rust. Plain `cargo test` runs those that need only Rust.
set -euo pipefail
cd "$(dirname "$0")"

has() { command -v "$1" >/dev/null; }

missing=()
has c++ || missing+=(g++)
python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
has npm || missing+=(nodejs npm)
has "${CHROMIUM:-chromium}" || missing+=(chromium)
has "${FIREFOX:-firefox}" || has firefox-esr || missing+=(firefox-esr)
if ((${#missing[@]})); then
    if ! has apt-get; then
        echo "Please install: ${missing[*]}. CHROMIUM and FIREFOX can name browsers that are not on the PATH." >&2
        exit 1
    fi
    apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    echo "Installing ${missing[*]}"
    "${apt[@]}" update
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
fi
if (($(node -p 'parseInt(process.versions.node)') < 20)); then
    echo "The browser tests need Node 20 or later, but this is $(node --version)." >&2
    exit 1
fi

python3 -m venv .venv
export PATH="$PWD/.venv/bin:$PATH"
pip install --quiet 'pip>=25.1'
pip install --quiet --group dev
npm --prefix crates/web ci --ignore-scripts

set -x
cargo test --locked --no-fail-fast
cargo test --locked --no-fail-fast --tests -- --ignored
LASTMOVE="$(cd "${CARGO_TARGET_DIR:-target}" && pwd)/debug/lastmove"
export LASTMOVE
npm --prefix crates/web test
