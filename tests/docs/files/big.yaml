apiVersion: muster/v1
kind: Scenario
horizon: 1d
nodePools:
  - {name: general, count: 4, allocatable: {cpu: 4, memory: 16Gi}, pricePerHour: 0.2}
workloads:
  - name: hourly
    arrivals: {every: 1h}
    runtime: 20m
    gang: {roles: [{name: worker, replicas: 2, requests: {cpu: 4, memory: 4Gi}}]}
objectives: [{metric: wait.max, atMost: 1m}]
plan: {vary: {nodePools.general.count: {from: 1, to: 4}}}
