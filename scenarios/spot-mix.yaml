# Which mix of on-demand and spot nodes is cheapest, and how often should training checkpoint?
#
#   muster plan scenarios/spot-mix.yaml
#
# At what spot price does the variant below stop saving money?
#   muster compare scenarios/spot-mix.yaml --break-even nodePools.spot.pricePerHour=0.1..0.8
apiVersion: muster/v1
kind: Scenario
name: spot-mix
currency: USD
horizon: 14d
warmup: 12h
scheduler: volcano
timing: {podStartup: 20s}
nodePools:
  - {name: on-demand, count: 14, allocatable: {cpu: 16, memory: 58Gi}, pricePerHour: 0.77}
  - name: spot
    count: 0
    allocatable: {cpu: 16, memory: 58Gi}
    taints: [{key: spot, effect: NoSchedule}]
    pricePerHour: 0.29
    spot: {lifetime: {exponential: 12h}}
workloads:
  - name: reports
    arrivals: {poisson: 6/h}
    runtime: {lognormal: {median: 20m, p95: 50m}}
    gang: {roles: [{name: worker, replicas: 2, requests: {cpu: 4, memory: 12Gi}}]}
  - name: training
    arrivals: {poisson: 1/h}
    runtime: {uniform: {min: 1h, max: 3h}}
    deadline: 6h
    retries: 4
    gang: {roles: [{name: worker, replicas: 6, requests: {cpu: 8, memory: 24Gi}}]}
overlays:
  - {match: {workload: training}, tolerations: [{key: spot, operator: Exists}]}
objectives:
  - {metric: queued.p95, atMost: 10m, workload: reports}
  - {metric: jobs.lateFraction, atMost: 5%, workload: training}
variants:
  - {name: mostly-spot, set: {nodePools.on-demand.count: 3, nodePools.spot.count: 24}}
plan:
  vary:
    nodePools.on-demand.count: {from: 1, to: 20}
    nodePools.spot.count: {from: 0, to: 30}
    workloads.training.checkpoint: [null, {every: 15m, cost: 1m}, {every: 45m, cost: 1m}]
