# Four jobs of an hour arrive at once, and each fills a node. With n nodes the last waits for
# ceil(4 / n) - 1 hours.
apiVersion: muster/v1
kind: Scenario
name: queue
horizon: 5h
scheduler: fifo
nodePools:
  - {name: nodes, count: 4, allocatable: {cpu: 1}, pricePerHour: 1}
workloads:
  - name: jobs
    arrivals: {at: [0s, 0s, 0s, 0s]}
    runtime: 1h
    gang: {roles: [{name: worker, replicas: 1, requests: {cpu: 1}}]}
objectives:
  - {metric: wait.max, atMost: 90m}
variants:
  - {name: half, set: {nodePools.nodes.count: 2}}
plan:
  vary: {nodePools.nodes.count: {from: 1, to: 5}}
