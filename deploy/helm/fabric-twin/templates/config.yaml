apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "fabric-twin.name" . }}
data:
  fabric.yaml: |
    {{- include "fabric-twin.config" . | nindent 4 }}
  targets.yaml: |
    {{- dict "targets" .Values.targets | toYaml | nindent 4 }}
  maintenance.yaml: |
    {{- dict "maintenance" .Values.maintenance | toYaml | nindent 4 }}
