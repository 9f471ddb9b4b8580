# How many spare nodes, and which checkpoint interval, for a training run on 512 GPUs?
#
#   muster plan scenarios/spares-and-checkpoints.yaml
#   muster run scenarios/spares-and-checkpoints.yaml --runs 20
#
# The run needs 64 nodes, so every further node of the pool is a spare. The plan is the one under
# which the whole run costs least. docs/failures.md works the same answer out by hand.
apiVersion: muster/v1
kind: Scenario
name: spares-and-checkpoints
currency: USD
drain: 365d
nodePools:
  - name: h100
    count: 68
    allocatable: {cpu: 190, memory: 1900Gi, nvidia.com/gpu: 8}
    pricePerHour: 24
    failures: {mtbf: 154d, repair: {exponential: 1d}, detection: 5m}
workloads:
  - name: pretrain
    runtime: 60d
    retries: 1000
    checkpoint: {every: 1h, cost: 5m, restore: 10m}
    gang: {roles: [{name: worker, replicas: 64, requests: {cpu: 180, nvidia.com/gpu: 8}}]}
objectives:
  - {metric: goodput, atLeast: 85%}
plan:
  vary:
    nodePools.h100.count: [64, 65, 66, 68, 72]
    workloads.pretrain.checkpoint.every: [30m, 1h, 3h, 8h, 24h]
