"""Reads one emulated leaf with pygnmi, and prints a line for each thing that it finds."""
import sys

from pygnmi.client import gNMIclient

host, port = sys.argv[1].split(":")
options = [("grpc.enable_http_proxy", 0)]
with gNMIclient(target=(host, int(port)), insecure=True, grpc_options=options, gnmi_timeout=60) as client:
    print("models", *[model["name"] for model in client.capabilities()["supported_models"]])

    for encoding in ("proto", "json", "json_ietf"):
        reply = client.get(path=["/interfaces/interface[name=eth-0]/state/counters/out-octets"], encoding=encoding)
        print(encoding, reply["notification"][0]["update"][0]["val"])

    path = "fabric-twin:/links/link[name=fab-2]/state/peer"
    stream = client.subscribe_stream(subscribe={
        "subscription": [{"path": path, "mode": "sample", "sample_interval": 100_000_000}],
        "mode": "stream",
        "encoding": "proto",
    })
    for _ in range(2):
        print("peer", stream.get_update(timeout=60)["update"]["update"][0]["val"])
    stream.close()
