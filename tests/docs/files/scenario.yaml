apiVersion: muster/v1
kind: Scenario
horizon: 1d
workloads:
  - name: hourly
    arrivals: {every: 1h}
    runtime: 20m
    gang: {roles: [{name: worker, replicas: 2, requests: {cpu: 2, memory: 4Gi}}]}
