# 41,000 placements, which is more than a report draws one by one.
apiVersion: muster/v1
kind: Scenario
name: crowd
horizon: 41h
scheduler: fifo
nodePools:
  - {name: many, count: 500, allocatable: {cpu: 2}}
workloads:
  - name: wide
    arrivals: {every: 1h}
    runtime: 30m
    gang: {roles: [{name: worker, replicas: 1000, requests: {cpu: 1}}]}
