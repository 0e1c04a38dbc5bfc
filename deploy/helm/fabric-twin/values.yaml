image:
  repository: "" # required: where you pushed the image of deploy/Dockerfile
  tag: "" # default: the chart's appVersion
imagePullSecrets: []

# Required: a Secret of yours. Each of its keys is a file in /run/secrets/fabric-twin, for the config's *-file keys.
# It must hold console-token, and clickhouse-password unless config.clickhouse names another file.
existingSecret: ""

# The config file, as docs/reference/config.md describes it. The chart sets collector, targets-file and console.listen.
config:
  kafka:
    address: "" # required
  clickhouse:
    url: "" # required
    username: writer
    password-file: /run/secrets/fabric-twin/clickhouse-password
  console:
    token-file: /run/secrets/fabric-twin/console-token
    # Required: tls-cert and tls-key, as files of that Secret; or insecure: true, where an ingress or a mesh adds TLS.

# Targets by name, and maintenance windows. Running pods take up a change to either.
targets: {}
maintenance: []

# For every role, such as the OTEL_ variables.
env: []

collector:
  replicas: 1 # each is one shard of the targets
  resources:
    requests: { cpu: 250m, memory: 768Mi }
    limits: { memory: 768Mi }
analytics:
  replicas: 1
  resources:
    requests: { cpu: "1", memory: 3Gi }
    limits: { memory: 3Gi }
console:
  replicas: 1
  resources:
    requests: { cpu: 100m, memory: 1536Mi }
    limits: { memory: 1536Mi }
