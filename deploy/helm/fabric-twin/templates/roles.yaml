{{- $scheme := empty (get .Values.config.console "tls-cert") | ternary "HTTP" "HTTPS" }}
{{- range $role := list "collector" "analytics" "console" }}
{{- $values := get $.Values $role }}
{{- $name := printf "%s-%s" (include "fabric-twin.name" $) $role }}
{{- $selector := include "fabric-twin.selector" (dict "root" $ "role" $role) }}
---
apiVersion: apps/v1
kind: {{ eq $role "collector" | ternary "StatefulSet" "Deployment" }}
metadata:
  name: {{ $name }}
  labels:
    {{- $selector | nindent 4 }}
spec:
  replicas: {{ $values.replicas }}
  {{- if eq $role "collector" }}
  serviceName: {{ $name }}
  podManagementPolicy: Parallel
  {{- end }}
  selector:
    matchLabels:
      {{- $selector | nindent 6 }}
  template:
    metadata:
      labels:
        {{- $selector | nindent 8 }}
      annotations:
        checksum/config: {{ include "fabric-twin.config" $ | sha256sum }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      {{- with $.Values.imagePullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: {{ $role }}
          image: "{{ required "set image.repository" $.Values.image.repository }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}"
          args: [run, --config, /etc/fabric-twin/fabric.yaml, --role, {{ $role }}]
          env:
            {{- if eq $role "collector" }}
            - name: SHARD
              valueFrom:
                fieldRef: { fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']" }
            {{- end }}
            {{- range $.Values.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - { name: http, containerPort: 8470 }
          startupProbe:
            httpGet: { path: /healthz, port: http, scheme: {{ $scheme }} }
            failureThreshold: 30
          livenessProbe:
            httpGet: { path: /healthz, port: http, scheme: {{ $scheme }} }
            timeoutSeconds: 10
          readinessProbe:
            httpGet: { path: /readyz, port: http, scheme: {{ $scheme }} }
            timeoutSeconds: 10
          resources: {{ toJson $values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/fabric-twin, readOnly: true }
            - { name: secrets, mountPath: /run/secrets/fabric-twin, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: config
          configMap: { name: {{ include "fabric-twin.name" $ }} }
        - name: secrets
          secret: { secretName: {{ required "set existingSecret" $.Values.existingSecret | quote }}, defaultMode: 0440 }
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
spec:
  {{- if ne $role "console" }}
  clusterIP: None
  {{- end }}
  selector:
    {{- $selector | nindent 4 }}
  ports:
    - { name: http, port: 8470, targetPort: http }
{{- end }}
