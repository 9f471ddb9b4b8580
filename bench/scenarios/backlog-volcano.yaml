# Eight hours at 150 % load, so that tens of thousands of jobs wait, and then the drain. GPUs are at 30 %.
apiVersion: muster/v1
kind: Scenario
name: backlog-volcano
horizon: 8h
scheduler: volcano
timing: {podStartup: 5s}
nodePools:
  - {name: base, count: 1000, allocatable: {cpu: 32, memory: 128Gi}, labels: {pool: base}, pricePerHour: 1.5}
  - name: spot
    count: 3500
    allocatable: {cpu: 64, memory: 256Gi}
    labels: {pool: spot}
    taints: [{key: spot, effect: NoSchedule}]
    pricePerHour: 1.1
    provisionDelay: 90s
    spot: {lifetime: {exponential: 100h}, notice: 2m}
  - name: gpu
    count: 500
    allocatable: {cpu: 96, memory: 768Gi, nvidia.com/gpu: 8}
    taints: [{key: gpu, effect: NoSchedule}]
    pricePerHour: 24
workloads:
  - name: batch-1
    arrivals: {poisson: 7000/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 4, requests: {cpu: 2, memory: 6Gi}, nodeSelector: {pool: spot}, tolerations: [{key: spot, operator: Exists}]}]}
  - name: batch-2
    arrivals: {poisson: 1750/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 4, requests: {cpu: 8, memory: 20Gi}, nodeSelector: {pool: spot}, tolerations: [{key: spot, operator: Exists}]}]}
  - name: batch-3
    arrivals: {poisson: 1750/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 8, requests: {cpu: 4, memory: 16Gi}, nodeSelector: {pool: spot}, tolerations: [{key: spot, operator: Exists}]}]}
  - name: batch-4
    arrivals: {poisson: 2333.3/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 8, requests: {cpu: 3, memory: 9Gi}, nodeSelector: {pool: spot}, tolerations: [{key: spot, operator: Exists}]}]}
  - name: batch-5
    arrivals: {poisson: 875/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 16, requests: {cpu: 4, memory: 12Gi}, nodeSelector: {pool: spot}, tolerations: [{key: spot, operator: Exists}]}]}
  - name: batch-6
    arrivals: {poisson: 437.5/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 16, requests: {cpu: 8, memory: 32Gi}, nodeSelector: {pool: spot}, tolerations: [{key: spot, operator: Exists}]}]}
  - name: batch-7
    arrivals: {poisson: 583.3/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 16, requests: {cpu: 6, memory: 18Gi}, nodeSelector: {pool: spot}, tolerations: [{key: spot, operator: Exists}]}]}
  - name: batch-8
    arrivals: {poisson: 437.5/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 32, requests: {cpu: 4, memory: 14Gi}, nodeSelector: {pool: spot}, tolerations: [{key: spot, operator: Exists}]}]}
  - name: batch-9
    arrivals: {poisson: 109.4/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 32, requests: {cpu: 16, memory: 48Gi}, nodeSelector: {pool: spot}, tolerations: [{key: spot, operator: Exists}]}]}
  - name: batch-10
    arrivals: {poisson: 109.4/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 64, requests: {cpu: 8, memory: 28Gi}, nodeSelector: {pool: spot}, tolerations: [{key: spot, operator: Exists}]}]}
  - name: batch-11
    arrivals: {poisson: 933.3/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 12, requests: {cpu: 5, memory: 20Gi}, nodeSelector: {pool: spot}, tolerations: [{key: spot, operator: Exists}]}]}
  - name: batch-12
    arrivals: {poisson: 1166.7/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 24, requests: {cpu: 2, memory: 8Gi}, nodeSelector: {pool: spot}, tolerations: [{key: spot, operator: Exists}]}]}
  - name: task-1
    arrivals: {poisson: 16000/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 1, requests: {cpu: 1, memory: 2Gi}, nodeSelector: {pool: base}}]}
  - name: task-2
    arrivals: {poisson: 8000/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 1, requests: {cpu: 2, memory: 8Gi}, nodeSelector: {pool: base}}]}
  - name: task-3
    arrivals: {poisson: 4000/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 1, requests: {cpu: 4, memory: 8Gi}, nodeSelector: {pool: base}}]}
  - name: task-4
    arrivals: {poisson: 2000/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 1, requests: {cpu: 8, memory: 32Gi}, nodeSelector: {pool: base}}]}
  - name: task-5
    arrivals: {poisson: 5333.3/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 1, requests: {cpu: 3, memory: 6Gi}, nodeSelector: {pool: base}}]}
  - name: task-6
    arrivals: {poisson: 2666.7/h}
    runtime: {exponential: 30m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 1, requests: {cpu: 6, memory: 20Gi}, nodeSelector: {pool: base}}]}
  - name: train-1
    arrivals: {poisson: 100/h}
    runtime: {exponential: 120m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 1, requests: {cpu: 8, memory: 64Gi, nvidia.com/gpu: 1}, tolerations: [{key: gpu, operator: Exists}]}]}
  - name: train-2
    arrivals: {poisson: 50/h}
    runtime: {exponential: 120m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 1, requests: {cpu: 16, memory: 128Gi, nvidia.com/gpu: 2}, tolerations: [{key: gpu, operator: Exists}]}]}
  - name: train-3
    arrivals: {poisson: 12.5/h}
    runtime: {exponential: 120m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 2, requests: {cpu: 32, memory: 256Gi, nvidia.com/gpu: 4}, tolerations: [{key: gpu, operator: Exists}]}]}
  - name: train-4
    arrivals: {poisson: 3.1/h}
    runtime: {exponential: 120m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 4, requests: {cpu: 64, memory: 512Gi, nvidia.com/gpu: 8}, tolerations: [{key: gpu, operator: Exists}]}]}
  - name: train-5
    arrivals: {poisson: 1.6/h}
    runtime: {exponential: 120m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 8, requests: {cpu: 64, memory: 512Gi, nvidia.com/gpu: 8}, tolerations: [{key: gpu, operator: Exists}]}]}
  - name: train-6
    arrivals: {poisson: 0.8/h}
    runtime: {exponential: 120m}
    retries: 20
    gang: {roles: [{name: worker, replicas: 16, requests: {cpu: 64, memory: 512Gi, nvidia.com/gpu: 8}, tolerations: [{key: gpu, operator: Exists}]}]}
