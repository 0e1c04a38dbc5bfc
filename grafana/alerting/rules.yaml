# For sites that alert from Grafana. These go to your default notification policy, and know of no maintenance window.
apiVersion: 1
groups:
  - orgId: 1
    name: fabric-twin
    folder: Fabric Twin
    interval: 30s
    rules:
      - uid: fabric-twin-stale
        title: The data is stale
        condition: B
        for: 1m
        noDataState: Alerting
        execErrState: Alerting
        dashboardUid: fabric-twin-pipeline
        panelId: 1
        labels: {severity: critical}
        annotations:
          summary: "Nothing has been stored for fabric {{ $labels.fabric }} for three windows and a minute. Its health is unknown."
        data:
          - refId: A
            datasourceUid: fabric-twin
            relativeTimeRange: {from: 300, to: 0}
            model:
              refId: A
              editorType: sql
              format: 1
              rawSql: |
                SELECT fabric, dateDiff('second', max(time), $__toTime) - 3 * argMax(window_ns, time) / 1e9 - 60 AS overdue_s
                FROM fabric_windows_data WHERE run = 'live' AND time <= $__toTime GROUP BY fabric
          - refId: B
            datasourceUid: __expr__
            model: {refId: B, type: threshold, expression: A, conditions: [{evaluator: {type: gt, params: [0]}}]}

      - uid: fabric-twin-impact
        title: A fault is critical
        condition: B
        for: 0s
        noDataState: OK
        execErrState: OK
        dashboardUid: fabric-twin-incidents
        panelId: 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.kind }} on {{ $labels.subject }} in fabric {{ $labels.fabric }}"
        data:
          - refId: A
            datasourceUid: fabric-twin
            relativeTimeRange: {from: 300, to: 0}
            model:
              refId: A
              editorType: sql
              format: 1
              rawSql: |
                SELECT fabric, first.1 AS kind, first.2 AS subject, length(severities) AS incidents FROM (
                  SELECT fabric, argMin((kind, subject), (cause != '', detected)) AS first, groupArray(severity) AS severities
                  FROM incidents WHERE run = 'live' AND detected <= $__toTime AND (end IS NULL OR end > $__toTime)
                  GROUP BY fabric, if(cause = '', id, cause))
                WHERE has(severities, 'critical')
          - refId: B
            datasourceUid: __expr__
            model: {refId: B, type: threshold, expression: A, conditions: [{evaluator: {type: gt, params: [0]}}]}

      - uid: fabric-twin-fault
        title: A fault is open, and can wait
        condition: B
        for: 0s
        noDataState: OK
        execErrState: OK
        dashboardUid: fabric-twin-incidents
        panelId: 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} on {{ $labels.subject }} in fabric {{ $labels.fabric }}"
        data:
          - refId: A
            datasourceUid: fabric-twin
            relativeTimeRange: {from: 300, to: 0}
            model:
              refId: A
              editorType: sql
              format: 1
              rawSql: |
                SELECT fabric, first.1 AS kind, first.2 AS subject, length(severities) AS incidents FROM (
                  SELECT fabric, argMin((kind, subject), (cause != '', detected)) AS first, groupArray(severity) AS severities
                  FROM incidents WHERE run = 'live' AND detected <= $__toTime AND (end IS NULL OR end > $__toTime)
                  GROUP BY fabric, if(cause = '', id, cause))
                WHERE has(severities, 'warning') AND NOT has(severities, 'critical')
          - refId: B
            datasourceUid: __expr__
            model: {refId: B, type: threshold, expression: A, conditions: [{evaluator: {type: gt, params: [0]}}]}

      - uid: fabric-twin-dropped
        title: A collector is dropping frames
        condition: B
        for: 0s
        noDataState: OK
        execErrState: OK
        dashboardUid: fabric-twin-pipeline
        panelId: 2
        labels: {severity: warning}
        annotations:
          summary: "Collector {{ $labels.collector }} of fabric {{ $labels.fabric }} could not hand frames to Kafka."
        data:
          - refId: A
            datasourceUid: fabric-twin
            relativeTimeRange: {from: 300, to: 0}
            model:
              refId: A
              editorType: sql
              format: 1
              rawSql: |
                SELECT fabric, collector, sum(more) AS dropped FROM (
                  SELECT fabric, collector, greatest(0, argMax(dropped_frames, arrival) - argMin(dropped_frames, arrival)) AS more
                  FROM target_statuses WHERE run = 'live' AND $__timeFilter(arrival)
                  GROUP BY fabric, collector, device, protocol)
                GROUP BY fabric, collector
          - refId: B
            datasourceUid: __expr__
            model: {refId: B, type: threshold, expression: A, conditions: [{evaluator: {type: gt, params: [0]}}]}
