#!/bin/sh
# Starts the daemon in the current folder, which becomes a project the first time. Arguments go to the daemon.
set -eu
[ -f ontokom.toml ] || ontokom init
exec ontokom daemon "$@"
