"""Reads one address with cloud-init's own functions, without a token and with one."""

import base64
import json
import sys

modules, address = sys.argv[1:]
sys.path.insert(0, modules)

import requests
from cloudinit.sources.helpers import ec2


def read(version, headers):
    options = dict(
        api_version=version,
        metadata_address=address,
        timeout=30,
        retries=0,
        headers_cb=lambda url: dict(headers),
    )
    return {
        "metadata": ec2.get_instance_metadata(**options),
        "userData": base64.b64encode(ec2.get_instance_userdata(**options) or b"").decode(),
        "identity": ec2.get_instance_identity(**options),
    }


ttl = {"X-aws-ec2-metadata-token-ttl-seconds": "21600"}
token = requests.put(f"{address}/latest/api/token", headers=ttl, timeout=30).text
plain = read("2009-04-04", {})
with_token = read("2021-03-23", {"X-aws-ec2-metadata-token": token})
print(json.dumps({"plain": plain, "withToken": with_token}))
