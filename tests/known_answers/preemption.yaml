# An urgent job takes the node after 10 minutes and holds it for 20. The victim starts again from zero and
# ends at 90 minutes.
apiVersion: muster/v1
kind: Scenario
name: preemption
nodePools:
  - {name: one, count: 1, allocatable: {cpu: 8, memory: 32Gi}}
workloads:
  - name: batch
    runtime: 1h
    retries: 1
    gang: {roles: [{name: worker, replicas: 1, requests: {cpu: 8}}]}
  - name: urgent
    arrivals: {at: [10m]}
    runtime: 20m
    priorityClassName: high
    gang: {roles: [{name: worker, replicas: 1, requests: {cpu: 8}}]}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000
