apiVersion: v2
name: fabric-twin
description: Fabric Twin's collector, analytics and console roles, on your own Kafka and ClickHouse
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.28.0-0" # collectors read their shard from the pod-index label
