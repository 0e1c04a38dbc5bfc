openapi: 3.1.0
info:
  title: Fabric Twin
  version: "1"
  description: >
    A change always needs the token. Version 1 may gain routes and fields, and never loses one.
    What is unknown is null. Four requests are worked at once, and one that waits ten seconds gets 429.
servers:
  - url: /api/v1
security:
  - {}
  - token: []
paths:
  /session:
    get:
      operationId: session
      summary: What the request's token allows. It needs none, and never answers 401
      responses:
        "200":
          description: "The link that logs in ends in #token=TOKEN, which the page sends as its bearer token"
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Session" }
        default: { $ref: "#/components/responses/Problem" }
  /incidents/{id}/actions:
    get:
      operationId: incidentActions
      summary: What people have done about an incident
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
      responses:
        "200":
          description: As things stand now
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Handling" }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: actOnIncident
      summary: Acknowledges an incident, adds a note to it, closes it, or takes one of those back
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [action]
              additionalProperties: false
              properties:
                action: { $ref: "#/components/schemas/Action" }
                text: { type: string, minLength: 1, maxLength: 4000, description: A note. It may go with any action }
                by: { $ref: "#/components/schemas/By" }
      responses:
        "200":
          description: As things stand afterwards
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Handling" }
        default: { $ref: "#/components/responses/Problem" }
  /report:
    get:
      operationId: report
      summary: One self-contained page, of a range (by default the last day) or of one incident
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - { name: incident, in: query, description: An id. The range is then the incident's own, schema: { type: string } }
        - { name: format, in: query, schema: { enum: [html, json], default: html } }
      responses:
        "200":
          description: The same as of the command report, with --html or with --json
          content:
            text/html:
              schema: { type: string }
            application/json:
              schema: { type: object, required: [fabric, run, from, to] }
        default: { $ref: "#/components/responses/Problem" }
  /maintenance:
    get:
      operationId: maintenance
      summary: The windows that are active or planned; with from or to, all of that range. The latest 1,000
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/from"
        - { name: to, in: query, schema: { $ref: "#/components/schemas/Time" } }
      responses:
        "200":
          description: Earliest first
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Windows" }
        default: { $ref: "#/components/responses/Problem" }
    post:
      operationId: addMaintenance
      summary: Adds one window. A name that the fabric does not have gets 400, with the nearest ones
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [parts]
              additionalProperties: false
              properties:
                parts: { type: array, minItems: 1, maxItems: 512, items: { type: string }, description: "Devices, hosts or device|link" }
                from: { $ref: "#/components/schemas/Time", description: By default now }
                until: { $ref: "#/components/schemas/Time" }
                for: { type: string, description: "In place of until, such as 2h. At most 31 days" }
                reason: { type: string, maxLength: 500 }
                by: { $ref: "#/components/schemas/By" }
      responses:
        "200":
          description: The new window
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Windows" }
        default: { $ref: "#/components/responses/Problem" }
  /maintenance/plans:
    post:
      operationId: addUpgradePlan
      summary: Adds a window for each wave of an upgrade, one after the other. The times are the first wave's
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [waves]
              additionalProperties: false
              properties:
                waves: { type: array, minItems: 1, items: { $ref: "#/components/schemas/Names" } }
                from: { $ref: "#/components/schemas/Time", description: By default now }
                until: { $ref: "#/components/schemas/Time" }
                for: { type: string, description: "In place of until, such as 2h. At most 31 days" }
                reason: { type: string, maxLength: 500 }
                by: { $ref: "#/components/schemas/By" }
      responses:
        "200":
          description: The new windows
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Windows" }
        default: { $ref: "#/components/responses/Problem" }
  /maintenance/{id}/gate:
    get:
      operationId: gate
      summary: Whether a window's parts are back and the next wave is safe. A plan's id asks about its first wave
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/settle"
        - $ref: "#/components/parameters/restart"
      responses:
        "200":
          description: The same document as of the command maintenance gate --json
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Gate" }
        default: { $ref: "#/components/responses/Problem" }
  /maintenance/{id}/advance:
    post:
      operationId: advance
      summary: Asks the gate, and on a go ends this window and begins the next wave's now
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/settle"
        - $ref: "#/components/parameters/restart"
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                by: { $ref: "#/components/schemas/By" }
      responses:
        "200":
          description: The same document as of the command maintenance gate --json
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Gate" }
        default: { $ref: "#/components/responses/Problem" }
  /maintenance/{id}/end:
    post:
      operationId: endMaintenance
      summary: Ends a window now, or all that is left of a plan
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
      security: [{ token: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                by: { $ref: "#/components/schemas/By" }
      responses:
        "200":
          description: Those windows as they now stand
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Windows" }
        default: { $ref: "#/components/responses/Problem" }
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
        - $ref: "#/components/parameters/rows"
        - $ref: "#/components/parameters/columns"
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
      summary: The incidents that were open in a range; by default a day, and at most 400
      parameters:
        - { name: part, in: query, description: Only those that name one of these, schema: { type: array, items: { type: string } } }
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
  /incident:
    get:
      operationId: incident
      summary: One incident as it stands
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - { name: id, in: query, required: true, schema: { type: string } }
      responses:
        "200":
          description: With its cause, its consequences and its changes
          content:
            application/json:
              schema: { $ref: "#/components/schemas/IncidentDetail" }
        default: { $ref: "#/components/responses/Problem" }
  /traffic:
    get:
      operationId: traffic
      summary: Who talks to whom, as a grid of at most 20 by 20 groups of leaves
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/rows"
        - $ref: "#/components/parameters/columns"
      responses:
        "200":
          description: Senders are rows. A pair with no known traffic has no cell
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Traffic" }
        default: { $ref: "#/components/responses/Problem" }
  /congestion:
    get:
      operationId: congestion
      summary: Where the fabric is tightest
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
      responses:
        "200":
          description: Eight ports and eight leaves, worst first
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Congestion" }
        default: { $ref: "#/components/responses/Problem" }
  /devices:
    get:
      operationId: devices
      summary: Every known device, up to 20,000
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
      responses:
        "200":
          description: In no order
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Devices" }
        default: { $ref: "#/components/responses/Problem" }
  /device:
    get:
      operationId: device
      summary: A device with its links and ports
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/name"
      responses:
        "200":
          description: With the 100 deepest VOQs toward it
          content:
            application/json:
              schema: { $ref: "#/components/schemas/DeviceDetail" }
        default: { $ref: "#/components/responses/Problem" }
  /link:
    get:
      operationId: link
      summary: A cable with both its ends
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/name"
      responses:
        "200":
          description: An end with no recent result is left out
          content:
            application/json:
              schema: { $ref: "#/components/schemas/LinkDetail" }
        default: { $ref: "#/components/responses/Problem" }
  /port:
    get:
      operationId: port
      summary: A port with its host
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/name"
      responses:
        "200":
          description: With up to 2,000 VOQs toward it, the deepest first
          content:
            application/json:
              schema: { $ref: "#/components/schemas/PortDetail" }
        default: { $ref: "#/components/responses/Problem" }
  /host:
    get:
      operationId: host
      summary: A host with its ports
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/name"
      responses:
        "200":
          description: A host that is on no known port has none
          content:
            application/json:
              schema: { $ref: "#/components/schemas/HostDetail" }
        default: { $ref: "#/components/responses/Problem" }
  /part:
    get:
      operationId: part
      summary: Whether a name is of a device, a link, a port, a VOQ or a host
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/name"
      responses:
        "200":
          description: A name that the fabric does not have counts as a device, or as a link
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Part" }
        default: { $ref: "#/components/responses/Problem" }
  /search:
    get:
      operationId: search
      summary: The names that hold each word
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
        - { name: q, in: query, schema: { type: string, maxLength: 256 } }
      responses:
        "200":
          description: A few of each kind, an exact name first. VOQs are found after device|
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Search" }
        default: { $ref: "#/components/responses/Problem" }
  /history:
    get:
      operationId: history
      summary: The twin's results for one subject over time; by default an hour, and at most 400 days
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - { name: of, in: query, schema: { enum: [fabric, latency, device, link, port, voq, leaf, host, job], default: fabric } }
        - { name: name, in: query, description: "For latency, a leaf or nothing", schema: { type: string } }
      responses:
        "200":
          description: The columns are those of the store's view X_steps, or for latency its quantiles. A leaf, a host or a job is its ports together
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Series" }
        default: { $ref: "#/components/responses/Problem" }
  /counters:
    get:
      operationId: counters
      summary: What a box or a host itself reported of one part; by default an hour, and at most 7 days
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - { name: of, in: query, required: true, schema: { enum: [device, link, port, voq, host] } }
        - $ref: "#/components/parameters/name"
      responses:
        "200":
          description: Each metric that was reported, also of its optic and its histograms
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Counters" }
        default: { $ref: "#/components/responses/Problem" }
  /cables:
    get:
      operationId: cables
      summary: The cables to replace, by their risk at a time and their incidents in a range
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
      responses:
        "200":
          description: The same document as of the command links --json, with up to 200
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Cables" }
        default: { $ref: "#/components/responses/Problem" }
  /targets:
    get:
      operationId: targets
      summary: Collection from each target
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
      responses:
        "200":
          description: As in the command status --json
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Targets" }
        default: { $ref: "#/components/responses/Problem" }
  /jobs:
    get:
      operationId: jobs
      summary: The jobs that ran in a range; by default an hour
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
      responses:
        "200":
          description: The same document as of the command job --json with no id
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Jobs" }
        default: { $ref: "#/components/responses/Problem" }
  /job:
    get:
      operationId: job
      summary: Whether the network slowed a job; by default over all its time
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/name"
      responses:
        "200":
          description: The same document as of the command job --json
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Job" }
        default: { $ref: "#/components/responses/Problem" }
  /what-if:
    post:
      operationId: whatIf
      summary: Replays the windows before a time on a changed fabric; 120 windows, or down to 12 of a large fabric
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
      requestBody: { $ref: "#/components/requestBodies/Changes" }
      responses:
        "200":
          description: The same document as of the command what-if --json
          content:
            application/json:
              schema: { $ref: "#/components/schemas/WhatIf" }
        default: { $ref: "#/components/responses/Problem" }
  /what-if/each:
    post:
      operationId: eachFailure
      summary: Ranks the loss of every element and cable, on top of the changes
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
      requestBody: { $ref: "#/components/requestBodies/Changes" }
      responses:
        "200":
          description: The worst 500
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Ranking" }
        default: { $ref: "#/components/responses/Problem" }
  /what-if/upgrade:
    post:
      operationId: planUpgrade
      summary: Groups the elements into waves that are each safe to drain, on top of the changes
      parameters:
        - $ref: "#/components/parameters/fabric"
        - $ref: "#/components/parameters/run"
        - $ref: "#/components/parameters/at"
      requestBody: { $ref: "#/components/requestBodies/Changes" }
      responses:
        "200":
          description: The same document as of the command what-if --plan-upgrade --json
          content:
            application/json:
              schema: { $ref: "#/components/schemas/UpgradePlan" }
        default: { $ref: "#/components/responses/Problem" }
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: Needed for every change; and for reading where console.token is set, as it must be beyond loopback
  parameters:
    fabric: { name: fabric, in: query, schema: { type: string, default: default } }
    id: { name: id, in: path, required: true, schema: { type: string } }
    settle: { name: settle, in: query, description: For how long each part must have been steady, schema: { type: string, default: 1m } }
    restart: { name: restart, in: query, description: Whether a wave must have been seen to go down, schema: { type: boolean, default: true } }
    run: { name: run, in: query, schema: { type: string, default: live } }
    at: { name: at, in: query, description: By default now, schema: { $ref: "#/components/schemas/Time" } }
    from: { name: from, in: query, schema: { $ref: "#/components/schemas/Time" } }
    to: { name: to, in: query, description: By default now, schema: { $ref: "#/components/schemas/Time" } }
    name:
      name: name
      in: query
      required: true
      description: A device, a host or a job; device|name of a link's end or a port; ingress device|egress device|port|class of a VOQ
      schema: { type: string, maxLength: 256 }
    rows: { name: rows, in: query, description: "Zooms in on a group, as its from-to", schema: { type: string, pattern: '^\d{1,6}-\d{1,6}$' } }
    columns: { name: columns, in: query, description: As for rows, schema: { type: string, pattern: '^\d{1,6}-\d{1,6}$' } }
  requestBodies:
    Changes:
      description: One what-if is worked at a time. Six may wait, for two minutes each, and any more get 429
      required: true
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Changes" }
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
    Session:
      type: object
      required: [can_read, can_change]
      properties:
        can_read: { type: boolean }
        can_change: { type: boolean }
    By: { type: string, minLength: 1, maxLength: 100, default: api, description: Who makes the change. It is taken on trust }
    Signature:
      type: [object, "null"]
      required: [by, at]
      properties:
        by: { type: string }
        at: { $ref: "#/components/schemas/Time" }
    Action: { enum: [acknowledge, unacknowledge, note, close, reopen] }
    Handling:
      type: object
      required: [acknowledged, closed, returned, notes, history]
      properties:
        acknowledged: { $ref: "#/components/schemas/Signature", description: Null again once the incident gets worse }
        closed: { $ref: "#/components/schemas/Signature", description: Null again once its fault returns }
        returned: { type: boolean, description: "It was closed, and its fault came back" }
        notes:
          type: array
          items:
            type: object
            required: [by, at, text]
            properties:
              by: { type: string }
              at: { $ref: "#/components/schemas/Time" }
              text: { type: string, description: "Plain text, never markup" }
        history:
          type: array
          items:
            type: object
            required: [by, at, action]
            properties:
              by: { type: string }
              at: { $ref: "#/components/schemas/Time" }
              action: { $ref: "#/components/schemas/Action" }
    Windows:
      type: object
      required: [windows]
      properties:
        windows: { type: array, items: { $ref: "#/components/schemas/MaintenanceWindow" } }
    Gate:
      type: object
      required: [outcome, reason, parts, next, drain]
      properties:
        outcome: { enum: [go, wait, stop] }
        reason: { type: string }
        parts:
          type: array
          items:
            type: object
            required: [part, back, detail]
            properties:
              part: { type: string }
              back: { type: boolean }
              detail: { type: string }
        next: { oneOf: [{ $ref: "#/components/schemas/MaintenanceWindow" }, { type: "null" }] }
        drain: { oneOf: [{ $ref: "#/components/schemas/WhatIf" }, { type: "null" }] }
    MaintenanceWindow:
      type: object
      required: [id, state, parts, covers, from, until, reason, plan, wave, added, ended]
      properties:
        id: { type: string }
        state: { enum: [planned, active, over, cancelled] }
        parts: { $ref: "#/components/schemas/Names" }
        covers: { $ref: "#/components/schemas/Names", description: "Also a box's chips, a host's ports, a cable's other end" }
        from: { $ref: "#/components/schemas/Time" }
        until: { $ref: "#/components/schemas/Time", description: "As planned, even where it was ended sooner" }
        reason: { type: string }
        plan: { type: string, description: Empty unless it is a wave of an upgrade }
        wave: { type: integer, description: "From 1, or else 0" }
        added: { $ref: "#/components/schemas/Signature" }
        ended: { $ref: "#/components/schemas/Signature" }
    Time: { type: string, format: date-time }
    Names: { type: array, items: { type: string } }
    Health: { enum: [healthy, suspect, degraded, impaired, unknown] }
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
      required: [runs, watched]
      properties:
        runs: { type: array, items: { $ref: "#/components/schemas/Scope" } }
        watched: { $ref: "#/components/schemas/Scope", description: "The run that this process watches, even where it has no results yet" }
    Overview:
      type: object
      required: [at, health, reason, age_s, stale, first, last, window_ns, window, data_time, p99_ns, open_incidents, in_maintenance,
                 latency, warnings]
      properties:
        in_maintenance: { $ref: "#/components/schemas/Names", description: The ids of the open incidents that a window covers }
        latency:
          type: [object, "null"]
          required: [covered_share, watermark_age_s]
          properties:
            covered_share: { type: [number, "null"], description: "Of the packets, those that the quantiles are of" }
            watermark_age_s: { type: [number, "null"], description: Of the oldest reading that they rest on }
        at: { $ref: "#/components/schemas/Time" }
        health: { $ref: "#/components/schemas/Health" }
        reason: { type: string }
        age_s: { type: [number, "null"], description: "From the end of the window to the time asked about" }
        stale: { type: boolean }
        first: { $ref: "#/components/schemas/Time" }
        last: { $ref: "#/components/schemas/Time" }
        window_ns: { type: integer }
        window: { oneOf: [{ $ref: "#/components/schemas/FabricWindow" }, { type: "null" }], description: "The twin's last word before that time, however old" }
        data_time: { type: [string, "null"], format: date-time, description: "The end of that window" }
        p99_ns: { $ref: "#/components/schemas/Estimate" }
        open_incidents: { type: array, items: { $ref: "#/components/schemas/HandledIncident" }, description: "Up to 200, as the twin knew them in that window" }
        warnings: { $ref: "#/components/schemas/Names" }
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
            required: [row, column, cables, down, isolated, degraded, unknown, examples, ends]
            properties:
              row: { type: integer }
              column: { type: integer }
              cables: { type: integer }
              down: { type: integer }
              isolated: { type: integer }
              degraded: { type: integer }
              unknown: { type: integer }
              examples: { $ref: "#/components/schemas/Names" }
              ends: { $ref: "#/components/schemas/Names", description: One end of each example }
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
        incidents: { type: array, items: { $ref: "#/components/schemas/HandledIncident" } }
        omitted: { type: integer }
    Incident:
      type: object
      required: [id, version, kind, title, advice, severity, subject, peer, cause, start, detected, updated, end,
                 summary, evidence, children, impact]
      properties:
        id: { type: string }
        version: { type: integer }
        kind: { type: string }
        title: { type: string }
        advice: { type: string }
        severity: { enum: [unknown, pending, info, warning, critical] }
        subject: { type: string }
        peer: { type: string }
        cause: { type: string, description: "The id of the incident that it follows from, if any" }
        start: { $ref: "#/components/schemas/Time" }
        detected: { $ref: "#/components/schemas/Time" }
        updated: { $ref: "#/components/schemas/Time" }
        end: { type: [string, "null"], format: date-time }
        summary: { type: string }
        evidence: { $ref: "#/components/schemas/Names" }
        children: { $ref: "#/components/schemas/Names" }
        impact: { oneOf: [{ $ref: "#/components/schemas/Impact" }, { type: "null" }] }
    Scope:
      type: object
      required: [fabric, run]
      properties:
        fabric: { type: string }
        run: { type: string }
    FabricWindow:
      type: object
      required: [health, reason, devices_reporting, devices_known, links_up, links_total, open_incidents, worst_leaf,
                 worst_headroom, values, late_frames]
      properties:
        health: { $ref: "#/components/schemas/Health" }
        reason: { type: string }
        devices_reporting: { type: integer }
        devices_known: { type: integer }
        links_up: { type: integer }
        links_total: { type: integer }
        links_unjudged: { type: [integer, "null"] }
        open_incidents: { type: integer }
        worst_leaf: { type: string }
        worst_headroom: { $ref: "#/components/schemas/Estimate" }
        values: { type: integer }
        late_frames: { type: integer }
    Impact:
      type: object
      required: [effect, capacity_lost_bps, cells_lost, port_count, leaves, ports, top_senders, victims]
      properties:
        effect: { enum: [absorbed, slowed, unknown] }
        capacity_lost_bps: { type: [number, "null"] }
        cells_lost: { $ref: "#/components/schemas/Estimate" }
        port_count: { type: integer }
        leaves: { $ref: "#/components/schemas/Names" }
        ports: { $ref: "#/components/schemas/Names" }
        top_senders: { $ref: "#/components/schemas/Names" }
        victims: { $ref: "#/components/schemas/Names" }
    HandledIncident:
      allOf: [{ $ref: "#/components/schemas/Incident" }, { $ref: "#/components/schemas/Handling" }]
      type: object
      required: [jobs, avoid_hosts]
      properties:
        jobs: { $ref: "#/components/schemas/Names" }
        avoid_hosts: { type: string, description: "A Slurm host list" }
    IncidentDetail:
      type: object
      required: [incident, subject_kind, cause, consequences, history]
      properties:
        incident: { $ref: "#/components/schemas/HandledIncident" }
        subject_kind: { $ref: "#/components/schemas/PartKind" }
        cause: { oneOf: [{ $ref: "#/components/schemas/Incident" }, { type: "null" }] }
        consequences: { type: array, items: { $ref: "#/components/schemas/Incident" } }
        history: { type: array, items: { $ref: "#/components/schemas/IncidentChange" } }
    IncidentChange:
      type: object
      required: [time, summary, effect, ended]
      properties:
        time: { $ref: "#/components/schemas/Time" }
        summary: { type: string }
        effect: { enum: [absorbed, slowed, unknown] }
        ended: { type: boolean }
    PartKind: { enum: [device, link, port, voq, host] }
    Part:
      type: object
      required: [kind, name]
      properties:
        kind: { $ref: "#/components/schemas/PartKind" }
        name: { type: string }
    Search:
      type: object
      required: [matches]
      properties:
        matches: { type: array, items: { $ref: "#/components/schemas/Match" } }
    Match:
      type: object
      required: [kind, name, detail]
      properties:
        kind: { enum: [device, link, port, voq, host, job, incident] }
        name: { type: string }
        detail: { type: string }
    DeviceWindow:
      type: object
      required: [device, role, state, links_up, links_total, capacity_bps, port_bps, demand_bps, headroom, spare_links,
                 spare_elements]
      properties:
        device: { type: string }
        role: { type: string }
        state: { enum: [unknown, reporting, silent, down, unmonitored] }
        links_up: { type: [integer, "null"] }
        links_total: { type: [integer, "null"] }
        capacity_bps: { type: [number, "null"] }
        port_bps: { type: [number, "null"] }
        demand_bps: { $ref: "#/components/schemas/Estimate" }
        headroom: { $ref: "#/components/schemas/Estimate", description: "Capacity over demand during bursts, less one" }
        spare_links: { type: [integer, "null"] }
        spare_elements: { type: [integer, "null"] }
    LinkWindow:
      type: object
      required: [device, link, peer_device, peer_link, state, speed_bps, in_bps, out_bps, spray_share, crc_errors_per_s,
                 fec_corrected_per_s, fec_uncorrected_per_s, loss_ratio, isolation_in_s, risk]
      properties:
        device: { type: string }
        link: { type: string }
        peer_device: { type: string }
        peer_link: { type: string }
        state: { enum: [unknown, up, down, isolated] }
        speed_bps: { type: [number, "null"] }
        in_bps: { type: [number, "null"] }
        out_bps: { type: [number, "null"] }
        spray_share: { type: [number, "null"] }
        crc_errors_per_s: { type: [number, "null"] }
        fec_corrected_per_s: { type: [number, "null"] }
        fec_uncorrected_per_s: { type: [number, "null"] }
        loss_ratio: { type: [number, "null"] }
        isolation_in_s: { $ref: "#/components/schemas/Estimate" }
        risk: { type: number }
    PortWindow:
      type: object
      required: [device, port, up, speed_bps, in_bps, out_bps, offered_bps, pfc_in_per_s, pfc_out_per_s, credit_bps,
                 depth_bytes, wait_ns, p99_ns, senders]
      properties:
        device: { type: string }
        port: { type: string }
        up: { type: [boolean, "null"] }
        speed_bps: { type: [number, "null"] }
        in_bps: { type: [number, "null"] }
        out_bps: { type: [number, "null"] }
        offered_bps: { type: [number, "null"] }
        pfc_in_per_s: { type: [number, "null"] }
        pfc_out_per_s: { type: [number, "null"] }
        credit_bps: { $ref: "#/components/schemas/Estimate" }
        depth_bytes: { $ref: "#/components/schemas/Estimate" }
        wait_ns: { $ref: "#/components/schemas/Estimate" }
        p99_ns: { $ref: "#/components/schemas/Estimate" }
        senders: { type: integer }
    PortRow:
      allOf: [{ $ref: "#/components/schemas/PortWindow" }]
      type: object
      required: [host]
      properties:
        host: { type: [string, "null"] }
    VoqWindow:
      type: object
      required: [ingress_device, egress_device, egress_port, traffic_class, offered_bps, drained_bps, credit_bps,
                 depth_bytes, wait_ns, dropped_bytes, watchdog_deletes, guessed]
      properties:
        ingress_device: { type: string }
        egress_device: { type: string }
        egress_port: { type: string }
        traffic_class: { type: string }
        offered_bps: { type: [number, "null"] }
        drained_bps: { type: [number, "null"] }
        credit_bps: { $ref: "#/components/schemas/Estimate" }
        depth_bytes: { $ref: "#/components/schemas/Estimate" }
        wait_ns: { $ref: "#/components/schemas/Estimate" }
        dropped_bytes: { type: [integer, "null"] }
        watchdog_deletes: { type: [integer, "null"] }
        guessed: { type: boolean, description: "From port totals, where no VOQ counter exists" }
    HostPort:
      type: object
      required: [port, host, nics, source]
      properties:
        port: { type: string }
        host: { type: string }
        nics: { $ref: "#/components/schemas/Names" }
        source: { enum: [file, lldp, description] }
    Devices:
      type: object
      required: [devices]
      properties:
        devices: { type: array, items: { $ref: "#/components/schemas/DeviceWindow" } }
    DeviceDetail:
      type: object
      required: [device, links, peer_ends, ports, voqs]
      properties:
        device: { $ref: "#/components/schemas/DeviceWindow" }
        links: { type: array, items: { $ref: "#/components/schemas/LinkWindow" } }
        peer_ends: { type: array, items: { $ref: "#/components/schemas/LinkWindow" }, description: "Where it reports no link, the far ends that name it" }
        ports: { type: array, items: { $ref: "#/components/schemas/PortRow" } }
        voqs: { type: array, items: { $ref: "#/components/schemas/VoqWindow" } }
    LinkDetail:
      type: object
      required: [end, peer, ends]
      properties:
        end: { type: string }
        peer: { type: [string, "null"] }
        ends: { type: array, items: { $ref: "#/components/schemas/LinkWindow" } }
    PortDetail:
      type: object
      required: [port, host, jobs, voqs]
      properties:
        port: { oneOf: [{ $ref: "#/components/schemas/PortWindow" }, { type: "null" }] }
        host: { oneOf: [{ $ref: "#/components/schemas/HostPort" }, { type: "null" }] }
        jobs: { $ref: "#/components/schemas/Names" }
        voqs: { type: array, items: { $ref: "#/components/schemas/VoqWindow" } }
    HostDetail:
      type: object
      required: [cables, ports, jobs]
      properties:
        cables: { type: array, items: { $ref: "#/components/schemas/HostPort" } }
        ports: { type: array, items: { $ref: "#/components/schemas/PortWindow" } }
        jobs: { $ref: "#/components/schemas/Names" }
    Congestion:
      type: object
      required: [ports, leaves]
      properties:
        ports: { type: array, items: { $ref: "#/components/schemas/PortRow" } }
        leaves: { type: array, items: { $ref: "#/components/schemas/DeviceWindow" } }
    Traffic:
      type: object
      required: [rows, columns, cells]
      properties:
        rows: { type: array, items: { $ref: "#/components/schemas/Group" } }
        columns: { type: array, items: { $ref: "#/components/schemas/Group" } }
        cells: { type: array, items: { $ref: "#/components/schemas/TrafficCell" } }
    TrafficCell:
      type: object
      required: [row, column, bps, guessed]
      properties:
        row: { type: integer }
        column: { type: integer }
        bps: { type: number }
        guessed: { type: boolean }
    Series:
      type: object
      required: [times_ms, columns]
      properties:
        times_ms: { type: array, items: { type: integer }, description: "Unix milliseconds. Up to about 1,000, and one more at each gap" }
        columns: { type: object, additionalProperties: { type: array, items: { type: [number, "null"] } } }
    Counters:
      type: object
      required: [counters]
      properties:
        counters: { type: array, items: { $ref: "#/components/schemas/Counter" } }
    Counter:
      type: object
      required: [kind, name, metric, type, last, last_time, increase, resets, series]
      properties:
        kind: { type: string }
        name: { type: string, description: "The part's own, or that of a lane, a bin or a NIC of it" }
        metric: { type: string }
        type: { enum: [counter, level, flag, text, decimal] }
        last: { type: string, description: "As it was reported" }
        last_time: { $ref: "#/components/schemas/Time" }
        increase: { type: [number, "null"], description: "Of a counter, within the range" }
        resets: { type: integer }
        series: { $ref: "#/components/schemas/Series", description: "One column, value. Of a counter, it is the rate a second" }
    Cables:
      type: object
      required: [cables_seen, cables_unjudged, cables]
      properties:
        cables_seen: { type: integer }
        cables_unjudged: { type: integer, description: "Those with no known state, or no error counters" }
        cables: { type: array, items: { $ref: "#/components/schemas/Cable" } }
    Cable:
      type: object
      required: [suspect, peer, risk, incidents, ends, location, evidence, advice]
      properties:
        advice: { type: string, description: "The repair in words, or empty where nothing is wrong with it now" }
        evidence: { $ref: "#/components/schemas/Names", description: What is wrong with its optics }
        location:
          type: object
          required: [near, far, label]
          properties:
            near: { $ref: "#/components/schemas/CableEnd" }
            far: { oneOf: [{ $ref: "#/components/schemas/CableEnd" }, { type: "null" }] }
            label: { type: string }
        suspect: { type: string }
        peer: { type: [string, "null"] }
        risk: { type: number }
        incidents: { type: array, items: { $ref: "#/components/schemas/Incident" } }
        ends: { type: array, items: { $ref: "#/components/schemas/LinkWindow" } }
    CableEnd:
      type: object
      description: A text that neither the box nor the plan gives is empty
      required: [end, faceplate, rack, serial]
      properties:
        end: { type: string }
        faceplate: { type: string }
        rack: { type: string }
        serial: { type: string }
    Targets:
      type: object
      required: [targets]
      properties:
        targets: { type: array, items: { $ref: "#/components/schemas/Target" } }
    Target:
      type: object
      required: [device, protocol, collector, connected, synced, data_age_s, clock_skew_s, unmapped_share, bad_values,
                 dropped_frames, last_error]
      properties:
        device: { type: string }
        protocol: { type: string }
        collector: { type: string }
        connected: { type: [boolean, "null"], description: "Null where its collector has stopped reporting" }
        synced: { type: [boolean, "null"], description: "Null where its collector has stopped reporting" }
        data_age_s: { type: [number, "null"] }
        clock_skew_s: { type: [number, "null"] }
        unmapped_share: { type: [number, "null"] }
        bad_values: { type: integer }
        dropped_frames: { type: integer }
        last_error: { type: string }
    Cause: { enum: [none, unknown, job, host, network] }
    Slowdown:
      description: The stretch in which a job's hosts sent the least, against what they send when it runs well
      type: [object, "null"]
      required: [since, until, lost_share]
      properties:
        since: { $ref: "#/components/schemas/Time" }
        until: { type: [string, "null"], format: date-time }
        lost_share: { type: number, description: Of its usual speed }
    Jobs:
      type: object
      required: [jobs]
      properties:
        jobs: { type: array, items: { $ref: "#/components/schemas/ListedJob" } }
    ListedJob:
      type: object
      required: [job, name, user, state, start, end, ports, measured, slowdown, cause, suspects]
      properties:
        job: { type: string }
        name: { type: string }
        user: { type: string }
        state: { type: string }
        start: { $ref: "#/components/schemas/Time" }
        end: { type: [string, "null"], format: date-time }
        ports: { type: integer }
        measured: { type: boolean, description: Whether enough of its traffic was seen to tell a slowdown }
        slowdown: { $ref: "#/components/schemas/Slowdown" }
        cause: { oneOf: [{ $ref: "#/components/schemas/Cause" }, { type: "null" }], description: Only of the ten most slowed }
        suspects: { $ref: "#/components/schemas/Names" }
    Job:
      type: object
      required: [job, name, user, verdict, cause, suspects, reason, slowdown, attempts]
      properties:
        job: { type: string }
        name: { type: string }
        user: { type: string }
        verdict: { enum: ["yes", "no", cannot_tell] }
        cause: { $ref: "#/components/schemas/Cause" }
        suspects: { $ref: "#/components/schemas/Names" }
        reason: { type: string }
        slowdown: { $ref: "#/components/schemas/Slowdown" }
        attempts: { type: array, items: { $ref: "#/components/schemas/JobAttempt" } }
    JobAttempt:
      type: object
      required: [state, start, end, from, to, hosts, ports, evidence, notes, coverage, hosts_without_data, incidents, queues]
      properties:
        state: { type: string }
        start: { $ref: "#/components/schemas/Time" }
        end: { type: [string, "null"], format: date-time }
        from: { $ref: "#/components/schemas/Time" }
        to: { $ref: "#/components/schemas/Time" }
        hosts: { type: string, description: A Slurm host list }
        ports: { type: integer }
        evidence:
          type: array
          items:
            type: object
            required: [name, cause, evidence]
            properties:
              name: { type: string, description: Empty for the job as a whole }
              cause: { $ref: "#/components/schemas/Cause" }
              evidence: { $ref: "#/components/schemas/Names" }
        notes: { $ref: "#/components/schemas/Names" }
        coverage: { type: number }
        hosts_without_data: { type: string }
        incidents: { type: array, items: { $ref: "#/components/schemas/Incident" } }
        queues: { type: array, items: { $ref: "#/components/schemas/JobPort" } }
    JobPort:
      type: object
      required: [port, host, worst_p99_ns, mean_out_bps, pausing_share]
      properties:
        port: { type: string }
        host: { type: [string, "null"] }
        worst_p99_ns: { $ref: "#/components/schemas/Estimate" }
        mean_out_bps: { type: [number, "null"] }
        pausing_share: { type: [number, "null"] }
    Changes:
      type: object
      additionalProperties: false
      properties:
        fail: { type: array, maxItems: 64, items: { type: string }, description: "Devices, or device|name" }
        drain: { type: array, maxItems: 64, items: { type: string }, description: "Devices, or device|name" }
        restore: { type: array, maxItems: 64, items: { type: string }, description: "Parts that are down, or all" }
        link_speed: { type: array, maxItems: 64, items: { type: string }, description: "SPEED or PART=SPEED" }
        add_elements: { type: integer, minimum: 0, maximum: 256 }
        load: { type: number, minimum: 0.01, maximum: 100 }
    WhatIfLeaf:
      type: object
      required: [leaf, baseline_capacity_bps, capacity_bps, baseline_headroom, headroom]
      properties:
        leaf: { type: string }
        baseline_capacity_bps: { type: [number, "null"] }
        capacity_bps: { type: [number, "null"] }
        baseline_headroom: { type: [number, "null"] }
        headroom: { type: [number, "null"] }
    WhatIfJob:
      type: object
      required: [name, verdict, slowdown, leaves, ports]
      properties:
        name: { type: string }
        verdict: { $ref: "#/components/schemas/Verdict" }
        slowdown: { $ref: "#/components/schemas/Estimate" }
        leaves: { $ref: "#/components/schemas/Names" }
        ports: { $ref: "#/components/schemas/Names" }
    WhatIfData:
      type: object
      required: [from, to, coverage]
      properties:
        from: { $ref: "#/components/schemas/Time" }
        to: { $ref: "#/components/schemas/Time" }
        coverage: { type: number }
    Failure:
      type: object
      required: [part, peer, verdict, slowdown, worst_leaf, headroom]
      properties:
        part: { type: string }
        peer: { type: string, description: "Empty for an element" }
        verdict: { $ref: "#/components/schemas/Verdict" }
        slowdown: { $ref: "#/components/schemas/Estimate" }
        worst_leaf: { type: string }
        headroom: { type: [number, "null"] }
    Ranking:
      type: object
      required: [verdict, failures, omitted, counts, doubts]
      properties:
        verdict: { $ref: "#/components/schemas/Verdict" }
        failures: { type: array, items: { $ref: "#/components/schemas/Failure" } }
        omitted: { type: integer }
        counts: { type: object, additionalProperties: { type: integer }, description: "Of all failures, by verdict" }
        doubts: { $ref: "#/components/schemas/Names" }
    UpgradePlan:
      type: object
      required: [verdict, waves, blocked, doubts]
      properties:
        verdict: { $ref: "#/components/schemas/Verdict" }
        waves: { type: array, items: { $ref: "#/components/schemas/Wave" } }
        blocked: { type: array, items: { $ref: "#/components/schemas/Failure" }, description: "Not safe to drain even alone" }
        doubts: { $ref: "#/components/schemas/Names" }
    Wave:
      type: object
      required: [elements, slowdown, headroom]
      properties:
        elements: { $ref: "#/components/schemas/Names" }
        slowdown: { $ref: "#/components/schemas/Estimate" }
        headroom: { type: [number, "null"] }
    Verdict: { enum: [safe, degraded, partitioned, unknown] }
    Quantiles:
      type: object
      required: [p50_ns, p99_ns, p999_ns]
      properties:
        p50_ns: { $ref: "#/components/schemas/Estimate" }
        p99_ns: { $ref: "#/components/schemas/Estimate" }
        p999_ns: { $ref: "#/components/schemas/Estimate" }
    WhatIf:
      type: object
      required: [verdict, reason, slowdown, iteration_slowdown, latency, baseline, worst_leaves, jobs,
                 survives_one_more, next_failures, already_down, doubts, notes, data]
      properties:
        verdict: { $ref: "#/components/schemas/Verdict" }
        reason: { type: string }
        slowdown: { $ref: "#/components/schemas/Estimate" }
        iteration_slowdown: { $ref: "#/components/schemas/Estimate" }
        latency: { $ref: "#/components/schemas/Quantiles" }
        baseline: { type: object, required: [latency], properties: { latency: { $ref: "#/components/schemas/Quantiles" } } }
        worst_leaves: { type: array, items: { $ref: "#/components/schemas/WhatIfLeaf" } }
        jobs: { type: array, items: { $ref: "#/components/schemas/WhatIfJob" } }
        survives_one_more: { type: boolean }
        next_failures: { type: array, items: { $ref: "#/components/schemas/Failure" } }
        already_down: { $ref: "#/components/schemas/Names" }
        doubts: { $ref: "#/components/schemas/Names" }
        notes: { $ref: "#/components/schemas/Names" }
        data: { $ref: "#/components/schemas/WhatIfData" }
