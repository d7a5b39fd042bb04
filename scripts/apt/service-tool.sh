#!/bin/sh
# Stands in for the tool that it is named after, while install.sh runs.
tool=${0##*/}
real() { PATH=${PATH#*"${0%/*}":} exec "$tool" "$@"; }

case ${DPKG_MAINTSCRIPT_PACKAGE:-} in
  openvswitch* | ovn* | postgresql* | haproxy) ;;
  *) real "$@" ;;
esac

# Services are recorded as disabled. Were they not recorded at all, an upgrade would enable them.
case $tool in
  deb-systemd-helper)
    [ "$1" != enable ] || { shift; real update-state "$@"; }
    real "$@"
    ;;
  update-rc.d)
    [ "${2:-}" != defaults ] || real "$1" defaults-disabled
    real "$@"
    ;;
esac

# The rest would start a service or create a cluster.
exit 0
