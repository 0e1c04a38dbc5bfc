openapi: 3.1.0
info:
  title: Fabric Twin
  version: "1"
  description: >
    Reads the store, and changes nothing. Version 1 may gain routes and fields, and never loses one.
    What is unknown is null. Four requests are worked at once, and one that waits ten seconds gets 429.
servers:
  - url: /api/v1
security:
  - {}
  - token: []
paths:
  /runs:
    get:
      operationId: runs
      summary: Up to 200 runs, the last one written first
      responses:
        "200":
          description: The runs
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Runs" }
        default: { $ref: "#/components/responses/Problem" }
  /overview:
    get:
      operationId: overview
      summary: The fabric's health at one time
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
      responses:
        "200":
          description: The health is unknown where the data is stale
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Overview" }
        default: { $ref: "#/components/responses/Problem" }
  /matrix:
    get:
      operationId: matrix
      summary: One stage's cables as a grid of at most 20 by 20 groups of devices
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
        - name: stage
          in: query
          description: 1 is leaves by elements; 2 is the first stage by the second
          schema: { type: integer, enum: [1, 2], default: 1 }
        - name: rows
          in: query
          description: Zooms in on a group, as its from-to
          schema: { type: string, pattern: '^\d{1,6}-\d{1,6}$' }
        - name: columns
          in: query
          description: As for rows
          schema: { type: string, pattern: '^\d{1,6}-\d{1,6}$' }
      responses:
        "200":
          description: A pair of groups with no known cable has no cell
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Matrix" }
        default: { $ref: "#/components/responses/Problem" }
  /latency:
    get:
      operationId: latency
      summary: The fabric's latency in each window of a range; by default 600 windows, and at most 2,000
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
      responses:
        "200":
          description: A point without estimates marks where a gap begins
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Latency" }
        default: { $ref: "#/components/responses/Problem" }
  /incidents:
    get:
      operationId: incidents
      summary: The incidents that were open in a range; by default a day, and at most 31
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
      responses:
        "200":
          description: Up to 200 as they stand now, the open ones first and then the newest
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Incidents" }
        default: { $ref: "#/components/responses/Problem" }
  /what-if:
    post:
      operationId: whatIf
      summary: Replays the windows before a time without some parts; 120 windows, or down to 12 of a large fabric
      description: One is worked at a time, and another meanwhile gets 429.
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [drain]
              additionalProperties: false
              properties:
                drain: { type: array, minItems: 1, maxItems: 64, items: { type: string }, description: Devices or device|link }
      responses:
        "200":
          description: The same document as of the command what-if --json
          content:
            application/json:
              schema: { $ref: "#/components/schemas/WhatIf" }
        default: { $ref: "#/components/responses/Problem" }
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: Needed where console.token is set, as it must be for any address but loopback
  parameters:
    fabric: { name: fabric, in: query, schema: { type: string, default: default } }
    run: { name: run, in: query, schema: { type: string, default: live } }
    at: { name: at, in: query, description: By default now, schema: { $ref: "#/components/schemas/Time" } }
    from: { name: from, in: query, schema: { $ref: "#/components/schemas/Time" } }
    to: { name: to, in: query, description: By default now, schema: { $ref: "#/components/schemas/Time" } }
  responses:
    Problem:
      description: >
        400 a bad parameter, 401 no token, 403 a foreign Host or Origin, 404 no such data, 413 or 415 a bad body,
        429 busy, 503 the store is away
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: { type: string }
  schemas:
    Time: { type: string, format: date-time }
    Names: { type: array, items: { type: string } }
    Health: { enum: [healthy, degraded, impaired, unknown] }
    Estimate:
      description: The band should hold the truth nine times in ten
      type: [object, "null"]
      required: [value, low, high, basis]
      properties:
        value: { type: [number, "null"], description: Null where the data supports only a band }
        low: { type: number }
        high: { type: [number, "null"], description: Null where nothing bounds it }
        basis: { enum: [measured, inferred, predicted] }
    Runs:
      type: object
      required: [runs]
      properties:
        runs:
          type: array
          items:
            type: object
            required: [fabric, run]
            properties:
              fabric: { type: string }
              run: { type: string }
              live: { type: boolean }
    Overview:
      type: object
      required: [at, health, reason, age_s, stale, first, last, window_ns, window, p99_ns]
      properties:
        at: { $ref: "#/components/schemas/Time" }
        health: { $ref: "#/components/schemas/Health" }
        reason: { type: string }
        age_s: { type: [number, "null"], description: From the end of the window to the time asked about }
        stale: { type: boolean }
        first: { $ref: "#/components/schemas/Time" }
        last: { $ref: "#/components/schemas/Time" }
        window_ns: { type: integer }
        p99_ns: { $ref: "#/components/schemas/Estimate" }
        window:
          description: The twin's last word before that time, however old
          type: [object, "null"]
          required: [devices_reporting, devices_known, links_up, links_total, open_incidents, worst_leaf, worst_headroom]
          properties:
            health: { $ref: "#/components/schemas/Health" }
            reason: { type: string }
            devices_reporting: { type: integer }
            devices_known: { type: integer }
            links_up: { type: integer }
            links_total: { type: integer }
            open_incidents: { type: integer }
            worst_leaf: { type: string }
            worst_headroom: { $ref: "#/components/schemas/Estimate" }
            values: { type: integer }
            late_frames: { type: integer }
    Group:
      type: object
      required: [first, last, from, to, devices, down, silent]
      properties:
        first: { type: string }
        last: { type: string }
        from: { type: integer }
        to: { type: integer }
        devices: { type: integer }
        down: { type: integer }
        silent: { type: integer, description: Devices that are not known to be up or down }
    Matrix:
      type: object
      required: [stages, rows, columns, cells]
      properties:
        stages: { type: integer }
        rows: { type: array, maxItems: 20, items: { $ref: "#/components/schemas/Group" } }
        columns: { type: array, maxItems: 20, items: { $ref: "#/components/schemas/Group" } }
        cells:
          type: array
          items:
            type: object
            required: [row, column, cables, down, isolated, degraded, unknown, examples]
            properties:
              row: { type: integer }
              column: { type: integer }
              cables: { type: integer }
              down: { type: integer }
              isolated: { type: integer }
              degraded: { type: integer }
              unknown: { type: integer }
              examples: { $ref: "#/components/schemas/Names" }
    Latency:
      type: object
      required: [points, p99_ns, narrow_with]
      properties:
        p99_ns: { $ref: "#/components/schemas/Estimate" }
        narrow_with: { type: string, description: The counter that would narrow the band }
        points:
          type: array
          items:
            type: object
            required: [time, p50_ns, p99_ns]
            properties:
              time: { $ref: "#/components/schemas/Time" }
              p50_ns: { $ref: "#/components/schemas/Estimate" }
              p99_ns: { $ref: "#/components/schemas/Estimate" }
    Incidents:
      type: object
      required: [incidents, omitted]
      properties:
        omitted: { type: integer }
        incidents: { type: array, maxItems: 200, items: { $ref: "#/components/schemas/Incident" } }
    Incident:
      type: object
      required: [id, kind, subject, peer, start, detected, end, summary, evidence, impact, children, jobs, avoid_hosts]
      properties:
        id: { type: string }
        version: { type: integer }
        kind: { type: string }
        subject: { type: string }
        peer: { type: string }
        start: { $ref: "#/components/schemas/Time" }
        detected: { $ref: "#/components/schemas/Time" }
        updated: { $ref: "#/components/schemas/Time" }
        end: { type: [string, "null"], format: date-time }
        summary: { type: string }
        evidence: { $ref: "#/components/schemas/Names" }
        children: { $ref: "#/components/schemas/Names" }
        jobs: { $ref: "#/components/schemas/Names" }
        avoid_hosts: { type: string, description: A Slurm host list }
        impact:
          type: [object, "null"]
          properties:
            effect: { enum: [absorbed, slowed, unknown] }
            capacity_lost_bps: { type: [number, "null"] }
            cells_lost: { $ref: "#/components/schemas/Estimate" }
            port_count: { type: integer }
            leaves: { $ref: "#/components/schemas/Names" }
            ports: { $ref: "#/components/schemas/Names" }
            top_senders: { $ref: "#/components/schemas/Names" }
            victims: { $ref: "#/components/schemas/Names" }
    Verdict: { enum: [safe, degraded, partitioned, unknown] }
    Quantiles:
      type: object
      required: [p50_ns, p99_ns, p999_ns]
      additionalProperties: { $ref: "#/components/schemas/Estimate" }
    WhatIf:
      type: object
      required: [verdict, reason, slowdown, iteration_slowdown, latency, baseline, worst_leaves, next_failures,
                 survives_one_more, already_down, doubts, notes, data]
      properties:
        verdict: { $ref: "#/components/schemas/Verdict" }
        reason: { type: string }
        slowdown: { $ref: "#/components/schemas/Estimate" }
        iteration_slowdown: { $ref: "#/components/schemas/Estimate" }
        latency: { $ref: "#/components/schemas/Quantiles" }
        baseline:
          type: object
          properties:
            latency: { $ref: "#/components/schemas/Quantiles" }
        worst_leaves:
          type: array
          items:
            type: object
            required: [leaf, baseline_headroom, headroom]
            properties:
              leaf: { type: string }
              baseline_headroom: { type: [number, "null"] }
              headroom: { type: [number, "null"] }
        survives_one_more: { type: boolean }
        next_failures:
          type: array
          items:
            type: object
            required: [part, peer, verdict]
            properties:
              part: { type: string }
              peer: { type: string }
              verdict: { $ref: "#/components/schemas/Verdict" }
        already_down: { $ref: "#/components/schemas/Names" }
        doubts: { $ref: "#/components/schemas/Names" }
        notes: { $ref: "#/components/schemas/Names" }
        data:
          type: object
          properties:
            from: { $ref: "#/components/schemas/Time" }
            to: { $ref: "#/components/schemas/Time" }
            coverage: { type: number }
