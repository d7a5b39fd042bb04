#!/bin/sh
# Installs Debian packages without starting or enabling OVS, OVN, PostgreSQL or HAProxy.
# Run it as root.
#
# Package scripts find their service tools through PATH, so stand-ins are put first on it for this
# one run. No file of the system is changed for that, policy-rc.d included, and none needs restoring.
set -eu

SYSTEM_PATH=/usr/sbin:/usr/bin:/sbin:/bin
export PATH="$SYSTEM_PATH" LC_ALL=C DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1

# One unreachable source is no reason to give up on the others.
apt-get update -qq || true

plan=$(apt-get install --simulate --no-install-recommends --no-remove "$@")
if echo "$plan" | grep -E '^Inst (openvswitch|ovn|postgresql-[0-9])[^ ]* \['; then
  echo 'Installing would upgrade the packages above, which may be in use. Upgrade them first.' >&2
  exit 1
fi

# Not in /tmp, which may forbid running programs; the real tools would then be found instead.
stand_ins=$(mktemp -d /var/lib/portcullis-install.XXXXXX)
trap 'rm -rf "$stand_ins"' EXIT
trap 'exit 1' HUP INT TERM
chmod 755 "$stand_ins"
for tool in invoke-rc.d update-rc.d deb-systemd-invoke deb-systemd-helper pg_createcluster; do
  install -m 755 "$(dirname "$0")/service-tool.sh" "$stand_ins/$tool"
done

apt-get install --yes --quiet --no-install-recommends --no-remove \
  -o DPkg::Lock::Timeout=120 -o DPkg::Path="$stand_ins:$SYSTEM_PATH" "$@"
