# A made-up cluster for docs/tutorial.md, as `kubectl get ... -A -o yaml` would list it.
# It is cut to the fields that matter, and anchors stand for what repeats.
apiVersion: v1
kind: List
items:
  # Six nodes for Spark.
  - &cpu-node
    apiVersion: v1
    kind: Node
    metadata:
      name: cpu-1
      labels: &cpu-labels
        eks.amazonaws.com/nodegroup: cpu
        node.kubernetes.io/instance-type: m6i.4xlarge
    status:
      allocatable: {cpu: 15890m, memory: 58Gi, pods: "234"}
  - {<<: *cpu-node, metadata: {name: cpu-2, labels: *cpu-labels}}
  - {<<: *cpu-node, metadata: {name: cpu-3, labels: *cpu-labels}}
  - {<<: *cpu-node, metadata: {name: cpu-4, labels: *cpu-labels}}
  - {<<: *cpu-node, metadata: {name: cpu-5, labels: *cpu-labels}}
  - {<<: *cpu-node, metadata: {name: cpu-6, labels: *cpu-labels}}

  # Eight with four GPUs each.
  - &gpu-node
    apiVersion: v1
    kind: Node
    metadata:
      name: gpu-1
      labels: &gpu-labels
        eks.amazonaws.com/nodegroup: gpu
        node.kubernetes.io/instance-type: g5.12xlarge
    spec:
      taints: [{key: dedicated, value: ml, effect: NoSchedule}]
    status:
      allocatable: {cpu: 47810m, memory: 178Gi, nvidia.com/gpu: "4", pods: "234"}
  - {<<: *gpu-node, metadata: {name: gpu-2, labels: *gpu-labels}}
  - {<<: *gpu-node, metadata: {name: gpu-3, labels: *gpu-labels}}
  - {<<: *gpu-node, metadata: {name: gpu-4, labels: *gpu-labels}}
  - {<<: *gpu-node, metadata: {name: gpu-5, labels: *gpu-labels}}
  - {<<: *gpu-node, metadata: {name: gpu-6, labels: *gpu-labels}}
  - {<<: *gpu-node, metadata: {name: gpu-7, labels: *gpu-labels}}
  - {<<: *gpu-node, metadata: {name: gpu-8, labels: *gpu-labels}}

  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: log-agent, namespace: kube-system}
    spec:
      template:
        spec:
          tolerations: [{operator: Exists}]
          containers: [{name: agent, resources: {requests: {cpu: 200m, memory: 256Mi}}}]

  - apiVersion: scheduling.volcano.sh/v1beta1
    kind: Queue
    metadata: {name: default}
    spec: {weight: 1}

  # An hourly Spark job, and its last run.
  - apiVersion: sparkoperator.k8s.io/v1beta2
    kind: ScheduledSparkApplication
    metadata: {name: etl, namespace: data}
    spec:
      schedule: "0 * * * *"
      concurrencyPolicy: Allow
      template: &etl
        type: Scala
        mode: cluster
        batchScheduler: volcano
        driver: {cores: 1, memory: 2048m}
        executor: {instances: 8, cores: 5, memory: 12g}
  - apiVersion: sparkoperator.k8s.io/v1beta2
    kind: SparkApplication
    metadata:
      name: etl-1772452800000000000
      namespace: data
      creationTimestamp: "2026-03-02T12:00:00Z"
      ownerReferences: [{kind: ScheduledSparkApplication, name: etl, controller: true}]
    spec: *etl
    status:
      applicationState: {state: COMPLETED}
      lastSubmissionAttemptTime: "2026-03-02T12:00:02Z"
      terminationTime: "2026-03-02T12:25:02Z"

  # The morning's training jobs, of two nodes each.
  - &training
    apiVersion: kubeflow.org/v1
    kind: PyTorchJob
    metadata: {name: train-x7k2p, namespace: ml, creationTimestamp: "2026-03-02T04:00:00Z"}
    spec:
      pytorchReplicaSpecs:
        Master: &replica
          replicas: 1
          restartPolicy: OnFailure
          template:
            spec:
              schedulerName: volcano
              tolerations: [{key: dedicated, value: ml}]
              containers:
                - name: pytorch
                  resources:
                    requests: {cpu: "40", memory: 160Gi, nvidia.com/gpu: "4"}
                    limits: {nvidia.com/gpu: "4"}
        Worker: *replica
    status:
      conditions: [{type: Succeeded, status: "True"}]
      startTime: "2026-03-02T04:00:00Z"
      completionTime: "2026-03-02T05:10:00Z"
  - <<: *training
    metadata: {name: train-b9qzd, namespace: ml, creationTimestamp: "2026-03-02T06:40:00Z"}
    status:
      conditions: [{type: Succeeded, status: "True"}]
      startTime: "2026-03-02T06:40:00Z"
      completionTime: "2026-03-02T09:10:00Z"
  - <<: *training
    metadata: {name: train-m4wtc, namespace: ml, creationTimestamp: "2026-03-02T07:15:00Z"}
    status:
      conditions: [{type: Succeeded, status: "True"}]
      startTime: "2026-03-02T07:15:00Z"
      completionTime: "2026-03-02T08:00:00Z"
  - <<: *training
    metadata: {name: train-r5hj8, namespace: ml, creationTimestamp: "2026-03-02T10:00:00Z"}
    status:
      conditions: [{type: Succeeded, status: "True"}]
      startTime: "2026-03-02T10:00:00Z"
      completionTime: "2026-03-02T11:35:00Z"

  # A pod that has been pending since noon.
  - apiVersion: v1
    kind: Pod
    metadata: {name: notebook-0, namespace: ml, creationTimestamp: "2026-03-02T12:05:00Z",
               ownerReferences: [{kind: StatefulSet, name: notebook, controller: true}]}
    spec:
      containers:
        - name: notebook
          resources:
            requests: {cpu: "4", memory: 16Gi, nvidia.com/gpu: "1"}
            limits: {nvidia.com/gpu: "1"}
    status: {phase: Pending}
