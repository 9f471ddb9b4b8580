# Each gang needs the whole cluster, so this is an M/D/1 queue. Pollaczek-Khinchine gives a mean wait of 4200
# s.
apiVersion: muster/v1
kind: Scenario
name: whole-cluster-gang
horizon: 365d
warmup: 2d
scheduler: volcano
nodePools:
  - {name: gpu, count: 8, allocatable: {cpu: 96, memory: 768Gi, nvidia.com/gpu: 8}}
workloads:
  - name: train
    arrivals: {poisson: 0.7/h}
    runtime: 1h
    gang: {roles: [{name: worker, replicas: 8, requests: {cpu: 64, memory: 512Gi, nvidia.com/gpu: 8}}]}
