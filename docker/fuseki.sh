#!/bin/sh
# Starts Fuseki with its data in the current folder. Arguments go to Fuseki.
set -eu
here=$(dirname "$0")
umask 077
: "${ONTOKOM_PASSWORD:?set it to the password for writes}"
# As a digest, since Jetty cuts a plain password at a comma, and reads its backslashes and outer spaces its own way.
digest=$(printf '%s' "$ONTOKOM_PASSWORD" | "$(command -v md5sum || command -v md5)")
printf 'ontokom: MD5:%s\n' "${digest%% *}" > passwd
exec java -cp "$here/lib/*" org.apache.jena.fuseki.main.cmds.FusekiMainCmd \
    --conf "${FUSEKI_CONFIG:-$here/fuseki.ttl}" --ping "$@"
