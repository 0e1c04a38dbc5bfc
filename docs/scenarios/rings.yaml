# Eight jobs of 160 ranks fill ddc-1280. Each runs the three ring collectives once.
fabric: ddc-1280
jobs:
  - &job
    ranks: 160
    placement: spread
    iterations: 1
    steps:
      - {workload: reduce-scatter, size: 32MB}
      - {workload: all-gather, size: 32MB}
      - {workload: all-reduce, size: 32MB}
  - *job
  - *job
  - *job
  - *job
  - *job
  - *job
  - *job
