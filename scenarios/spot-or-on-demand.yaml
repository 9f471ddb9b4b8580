# What do we save with executors on spot, and what breaks?
#
# Cluster Autoscaler prefers spot in two zones, and falls back to on demand while they are out.
# The market is an example: take yours from `muster fit`. To set it against all on demand:
#   muster compare scenarios/spot-or-on-demand.yaml
apiVersion: muster/v1
kind: Scenario
name: spot-or-on-demand
currency: USD
horizon: 2d
timing: {podStartup: 10s, podShutdown: 5s}
autoscaler: cluster-autoscaler
clusterAutoscaler: {expander: [priority, least-waste]}
nodePools:
  - {name: drivers, count: 1, instanceType: m6i.4xlarge, labels: {role: driver}}
  - {name: spot-a, min: 0, max: 20, instanceType: m6i.4xlarge, capacityType: spot, zone: us-east-1a, priority: 20, labels: {role: executor}}
  - {name: spot-b, min: 0, max: 20, instanceType: m6i.4xlarge, capacityType: spot, zone: us-east-1b, priority: 20, labels: {role: executor}}
  - {name: on-demand, min: 0, max: 40, instanceType: m6i.4xlarge, priority: 10, labels: {role: executor}}
markets:
  - name: general-purpose
    match: {instanceType: "m6i.*"}
    lifetime: {weibull: {scale: 2d, shape: 0.6}}
    batches: {every: {exponential: 8h}, share: 40%, lasting: {exponential: 10m}}
    outages: {after: {lognormal: {median: 8h, p95: 3d}}, lasting: {lognormal: {median: 20m, p95: 2h}}}
    correlation: 0.4
workloads:
  - name: etl
    arrivals: {poisson: 4/h}
    runtime: {lognormal: {median: 30m, p95: 90m}}
    deadline: 3h
    retries: 3
    spark:
      conf: {spark.executor.instances: 9, spark.executor.cores: 5, spark.executor.memory: 16g}
overlays:
  - {match: {role: driver}, nodeSelector: {role: driver}}
  - {match: {role: executor}, nodeSelector: {role: executor}}
variants:
  - name: all-on-demand
    set: {nodePools.spot-a.max: 0, nodePools.spot-b.max: 0}
