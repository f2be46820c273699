#!/bin/sh
# Starts Fuseki with its data in the current folder. Arguments go to Fuseki.
set -eu
here=$(dirname "$0")
umask 077
printf 'ontokom: %s\n' "${ONTOKOM_PASSWORD:?set it to the password for writes}" > passwd
exec java -cp "$here/lib/*" org.apache.jena.fuseki.main.cmds.FusekiMainCmd \
    --conf "${FUSEKI_CONFIG:-$here/fuseki.ttl}" --ping "$@"
