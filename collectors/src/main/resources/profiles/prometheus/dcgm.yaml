description: NVIDIA's DCGM exporter. It writes a field that the GPU lacks as a number near the top of its type.
prometheus:
  host: [Hostname, hostname]
  rules:
    - kind: gpu
      name: "{gpu}"
      values:
        clock_mhz: {from: DCGM_FI_DEV_SM_CLOCK, below: 2147483632}
        xid: {from: DCGM_FI_DEV_XID_ERRORS, below: 2147483632}
        throttled_ns: {from: DCGM_FI_DEV_(THERMAL|POWER)_VIOLATION, below: 9.2e18}
