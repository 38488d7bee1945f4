#!/bin/sh
# Finds or installs what the demo and the tests run against: scripts/install.sh browser|servers
set -eu
cd "$(dirname "$0")/.."
python=.venv/bin/python

# Installs Debian packages without letting them start their services. Fails where there is no apt-get or no right to.
debian() {
    command -v apt-get >/dev/null || return 1
    root=
    [ "$(id -u)" = 0 ] || root=sudo
    echo "Installing $*"
    $root apt-get -qq update &&
        $root env DEBIAN_FRONTEND=noninteractive RUNLEVEL=1 apt-get -qq -o Acquire::Retries=3 \
            install -y --no-install-recommends "$@" >/dev/null
}

has_browser() {
    $python -c 'import fetch.chromium as c, study.machine as m; c.find_chromium(m.read_machine())' 2>/dev/null
}

has_server() {
    $python -c 'import sys, scripts.local_servers as s; sys.exit(not s.find_program(sys.argv[1]))' "$1"
}

# A server's program, its Debian package, and its package on conda-forge or Homebrew.
server() {
    has_server "$1" || debian "$2" || {
        verb=create
        [ ! -d .tools/servers ] || verb=install
        command -v micromamba >/dev/null && micromamba $verb -q -y -p "$PWD/.tools/servers" -c conda-forge "$3"
    } || { command -v brew >/dev/null && brew install "${3%-server}"; } || {
        echo "Install $3, so that $1 is on the path, and run this again." >&2
        exit 1
    }
}

case "$1" in
browser)
    # Ubuntu's package is only a pointer to a snap, so there Playwright's own build is used.
    has_browser || { grep -qs '^ID=debian' /etc/os-release && debian chromium fonts-dejavu-core; } ||
        $python -m playwright install --with-deps chromium
    ;;
servers)
    server initdb postgresql postgresql
    server redis-server redis-server redis-server
    $python -m scripts.local_ollama || {
        [ -z "${CI:-}" ] || exit 1
        echo "The tests that need Ollama will be skipped." >&2
    }
    ;;
esac
