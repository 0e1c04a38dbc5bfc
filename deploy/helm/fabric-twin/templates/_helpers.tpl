{{- define "fabric-twin.name" -}}
{{- (contains .Chart.Name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name)) | trunc 40 | trimSuffix "-" -}}
{{- end -}}

{{/* Takes the root and a role. */}}
{{- define "fabric-twin.selector" -}}
app.kubernetes.io/name: {{ .root.Chart.Name }}
app.kubernetes.io/instance: {{ .root.Release.Name }}
app.kubernetes.io/component: {{ .role }}
{{- end -}}

{{- define "fabric-twin.config" -}}
{{- $_ := required "set config.kafka.address" .Values.config.kafka.address -}}
{{- $_ := required "set config.clickhouse.url" .Values.config.clickhouse.url -}}
{{- if not (or (get .Values.config.console "tls-cert") .Values.config.console.insecure (not .Values.config.kafka.address)) -}}
{{- fail "set config.console.tls-cert and tls-key, or config.console.insecure=true where an ingress or a mesh adds TLS" -}}
{{- end -}}
{{- $service := printf "%s-console" (include "fabric-twin.name" .) -}}
{{- $inNamespace := printf "%s.%s" $service .Release.Namespace -}}
{{- $hosts := concat (get .Values.config.console "allowed-hosts" | default list) (list $service $inNamespace (printf "%s.svc" $inNamespace)) -}}
{{- mergeOverwrite (deepCopy .Values.config) (dict
      "collector" (dict "shard" "${SHARD:-0}" "shards" (max 1 .Values.collector.replicas))
      "targets-file" "targets.yaml"
      "alerts" (dict "maintenance-file" "maintenance.yaml")
      "console" (dict "listen" "0.0.0.0:8470" "allowed-hosts" $hosts)) | toYaml -}}
{{- end -}}
