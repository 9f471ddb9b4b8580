# Where do interruptible Flyte tasks with GPUs land, and what do spot losses do to each?
#
#   muster render scenarios/flyte-gpus.yaml
#   muster check scenarios/flyte-gpus.yaml
#   muster run scenarios/flyte-gpus.yaml --runs 20
#
# A lost pod of `embed` spends Flyte's system retries, and its fourth attempt runs on demand (render it
# with --attempt 4). A lost pod of `train` spends the task's own retries, and it never leaves spot, so
# some of its jobs fail. Count all failures alike, and its last attempt falls back too:
#
#   --set 'flyteConfig.propeller={node-config: {ignore-retry-cause: true}}'
apiVersion: muster/v1
kind: Scenario
horizon: 7d
scheduler: volcano
flyteConfig:
  plugins:
    k8s:
      resource-tolerations:
        - nvidia.com/gpu: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
      interruptible-tolerations: [{key: spot, operator: Exists, effect: NoSchedule}]
      interruptible-node-selector: {karpenter.sh/capacity-type: spot}
  task_resources:
    defaults: {cpu: 1, memory: 2Gi}
    limits: {cpu: 32, memory: 128Gi, gpu: 4}
nodePools:
  - name: gpu
    count: 2
    allocatable: {cpu: 47810m, memory: 175Gi, nvidia.com/gpu: 4}
    labels: {karpenter.sh/capacity-type: on-demand, k8s.amazonaws.com/accelerator: nvidia-a10g}
    taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
    pricePerHour: 5.67
  - name: gpu-spot
    count: 4
    allocatable: {cpu: 47810m, memory: 175Gi, nvidia.com/gpu: 4}
    labels: {karpenter.sh/capacity-type: spot, k8s.amazonaws.com/accelerator: nvidia-a10g}
    taints: [{key: nvidia.com/gpu, effect: NoSchedule}, {key: spot, effect: NoSchedule}]
    pricePerHour: 2.1
    spot: {lifetime: {exponential: 8h}}
workloads:
  - name: embed
    arrivals: {poisson: 1/h}
    runtime: {lognormal: {median: 1h, p95: 4h}}
    flyte:
      interruptible: true
      retries: 3
      requests: {cpu: 8, mem: 32Gi, gpu: 1}
      accelerator: nvidia-a10g
  - name: train
    arrivals: {poisson: 3/d}
    runtime: 3h
    flyte:
      type: pytorch
      interruptible: true
      retries: 2
      requests: {cpu: 24, mem: 96Gi, gpu: 4}
      task_config: {worker: {replicas: 1}}
