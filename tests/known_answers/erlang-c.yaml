# An M/M/10 queue. Erlang C gives a mean wait of 736.5 s.
apiVersion: muster/v1
kind: Scenario
name: erlang-c
horizon: 365d
warmup: 2d
scheduler: fifo
nodePools:
  - {name: slots, count: 10, allocatable: {cpu: 4, memory: 16Gi}}
workloads:
  - name: jobs
    arrivals: {poisson: 8/h}
    runtime: {exponential: 1h}
    gang: {roles: [{name: worker, replicas: 1, requests: {cpu: 4, memory: 8Gi}}]}
