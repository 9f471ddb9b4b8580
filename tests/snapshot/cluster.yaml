# A small cluster for the tests of muster snapshot. Every secret in it contains HUSH.
apiVersion: v1
kind: Namespace
metadata: {name: team, labels: {tier: batch}, annotations: {contact: HUSH}}
---
apiVersion: v1
kind: Namespace
metadata: {name: flyte}
---
apiVersion: v1
kind: Node
metadata:
  name: node-a
  labels: {node.kubernetes.io/instance-type: m6i.2xlarge, karpenter.sh/nodepool: batch}
  annotations: {bootstrap-token: HUSH}
spec: {providerID: "aws:///us-east-1a/i-0a"}
status:
  allocatable: {cpu: "8", memory: 30Gi, pods: "58"}
  capacity: {cpu: "8", memory: 32Gi, pods: "58"}
  conditions: [{type: Ready, status: "True", message: HUSH}]
---
apiVersion: v1
kind: Node
metadata:
  name: node-b
  labels: {node.kubernetes.io/instance-type: m6i.2xlarge, karpenter.sh/nodepool: batch}
status:
  allocatable: {cpu: "8", memory: 30Gi, pods: "58"}
  conditions: [{type: Ready, status: Unknown, reason: NodeStatusUnknown}]
---
apiVersion: v1
kind: Node
metadata:
  name: node-c
  labels: {node.kubernetes.io/instance-type: m6i.large, eks.amazonaws.com/nodegroup: services}
status:
  allocatable: {cpu: "2", memory: 7Gi, pods: "29"}
---
apiVersion: v1
kind: Secret
metadata: {name: database, namespace: team}
stringData: {password: HUSH}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: app-settings, namespace: team}
data: {settings.yaml: "plugins: [{name: HUSH}]", priorities: HUSH, queues.yaml: "name: HUSH"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: flyte-database, namespace: flyte}
data: {db.yaml: "metadata: {name: HUSH}"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: flyte-propeller-config, namespace: flyte}
data:
  k8s.yaml: |
    plugins:
      k8s:
        default-cpus: 250m
        default-env-vars: [{AWS_SECRET_ACCESS_KEY: HUSH}]
    storage: {connection: {secret-key: HUSH}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: volcano-scheduler-configmap, namespace: team}
binaryData: {keystore: HUSH}
data:
  notes: HUSH
  volcano-scheduler.conf: |
    # HUSH
    actions: "enqueue, allocate, backfill"
    tiers:
    - plugins: [{name: priority}, {name: gang}]
    - plugins:
      - {name: predicates}
      - {name: proportion}
      - {name: binpack, arguments: {binpack.weight: 7}}
    metrics: {type: elasticsearch, elasticsearch.password: HUSH}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cluster-autoscaler-status, namespace: team}
data:
  status: |
    nodeGroups:
    - name: eks-services-1a2b
      health: {minSize: 1, maxSize: 7}
      scaleUp: {backoffInfo: {errorMessage: HUSH}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: one-gpu, namespace: team}
spec:
  spec:
    devices:
      requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
      constraints: [{matchAttribute: gpu.example.com/numa}]
      config: [{opaque: {driver: gpu.example.com, parameters: {name: HUSH}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: team}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: web, args: [HUSH], resources: {requests: {cpu: 200m}}}]}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: batch}
value: 100
description: HUSH
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: cores, namespace: flyte}
spec: {hard: {requests.cpu: "64"}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs, namespace: team}
spec:
  selector: {matchLabels: {app: logs}}
  template:
    metadata: {labels: {app: logs}, annotations: {checksum: HUSH}}
    spec:
      containers:
      - name: logs
        image: logs
        args: [--token=HUSH]
        resources: {requests: {cpu: 100m}}
        lifecycle: {preStop: {exec: {command: [curl, HUSH]}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-driver
  namespace: team
  creationTimestamp: "2026-03-01T10:00:00Z"
  labels: {spark-role: driver, spark-app-selector: spark-0123, sparkoperator.k8s.io/app-name: etl}
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"token": "HUSH"}'
    karpenter.sh/do-not-disrupt: "true"
    scheduling.k8s.io/group-name: etl-group
spec:
  nodeName: node-a
  schedulerName: volcano
  restartPolicy: Never
  containers:
  - name: driver
    image: spark
    command: [run, HUSH]
    env: [{name: HUSH_NAME, value: HUSH}]
    resources: {requests: {cpu: "6", memory: 4Gi}}
    livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: Authorization, value: HUSH}]}}
  volumes:
  - {name: share, csi: {driver: share.example.com, volumeAttributes: {password: HUSH}}}
status:
  phase: Pending
  message: HUSH
  startTime: "2026-03-01T10:00:05Z"
  conditions: [{type: Ready, status: "False", reason: "token=HUSH", message: HUSH}]
  containerStatuses:
  - name: driver
    image: spark
    imageID: ""
    ready: false
    restartCount: 0
    state: {waiting: {reason: ImagePullBackOff, message: "login with HUSH failed"}}
    lastState: {terminated: {exitCode: 1, message: HUSH}}
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-exec-1
  namespace: team
  creationTimestamp: "2026-03-01T10:01:00Z"
  labels:
    spark-role: executor
    spark-app-selector: spark-0123
    spark-exec-id: "1"
    sparkoperator.k8s.io/app-name: etl
  annotations: {scheduling.k8s.io/group-name: etl-group}
spec:
  schedulerName: volcano
  restartPolicy: Never
  containers: [{name: executor, image: spark, resources: {requests: {cpu: "4", memory: 4Gi}}}]
  volumes: [{name: scratch, persistentVolumeClaim: {claimName: scratch}}]
status:
  phase: Pending
  conditions:
  - type: PodScheduled
    status: "False"
    reason: Unschedulable
    lastTransitionTime: "2026-03-01T10:01:00Z"
    message: "0/2 nodes are available: 2 Insufficient cpu. See https://ann:HUSH@extender/filter?key=HUSH"
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata: {name: default}
spec: {weight: 1, capability: {cpu: "32"}}
status: {state: Open}
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata: {name: etl-group, namespace: team, creationTimestamp: "2026-03-01T10:00:00Z"}
spec: {minMember: 1, queue: default}
status: {phase: Running}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: train, namespace: team, creationTimestamp: "2026-03-01T08:00:00Z"}
spec:
  minAvailable: 2
  plugins: {ssh: [--ssh-private-key=HUSH]}
  tasks:
  - name: worker
    replicas: 2
    template:
      spec: {containers: [{name: worker, image: train, resources: {requests: {cpu: "1"}}}]}
status:
  state: {phase: Failed, message: HUSH, lastTransitionTime: "2026-03-01T09:00:00Z"}
  conditions:
  - {status: Running, lastTransitionTime: "2026-03-01T08:10:00Z"}
  - {status: Failed, lastTransitionTime: "2026-03-01T09:00:00Z"}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: etl, namespace: team, creationTimestamp: "2026-03-01T09:59:50Z"}
spec:
  type: Python
  mode: cluster
  sparkVersion: 3.5.1
  batchScheduler: volcano
  mainApplicationFile: "https://store/etl.py?signature=HUSH"
  arguments: [HUSH]
  metadata: {name: HUSH}
  hadoopConf: {fs.s3a.secret.key: HUSH}
  sparkConf:
    spark.dynamicAllocation.executorIdleTimeout: 77s
    spark.executorEnv.TOKEN: HUSH
    spark.master: "k8s://https://ann:HUSH@cluster"
    spark.kubernetes.driver.annotation.vault: HUSH
  driver: {cores: 6, memory: 3g, javaOptions: -Dpassword=HUSH, envVars: {name: HUSH}}
  executor: {cores: 4, memory: 3g, instances: 1, env: [{name: TOKEN, value: HUSH}]}
status:
  sparkApplicationId: spark-0123
  lastSubmissionAttemptTime: "2026-03-01T09:59:55Z"
  applicationState: {state: SUBMITTED, errorMessage: "spark-submit --conf a HUSH"}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly, namespace: team}
spec:
  schedule: "0 2 * * *"
  jobTemplate:
    spec:
      parallelism: 3
      completions: 3
      template:
        spec:
          restartPolicy: Never
          priorityClassName: batch
          containers: [{name: report, image: report, args: [HUSH], resources: {requests: {cpu: "1"}}}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: batch}
spec:
  limits: {cpu: "16"}
  template:
    metadata: {annotations: {owner: HUSH}}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: [m6i.2xlarge]}]
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: default}
spec:
  amiSelectorTerms: [{alias: al2023@latest}]
  blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 200Gi, kmsKeyID: HUSH}}]
  userData: "#!/bin/sh\nexport TOKEN=HUSH"
  tags: {name: HUSH}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: widget, namespace: team, labels: {token: HUSH}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: shared, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
provisioner: share.example.com
volumeBindingMode: WaitForFirstConsumer
parameters: {name: HUSH}
allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [us-east-1a]}]}]
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: with-disks}
spec: {drivers: [{name: share.example.com, nodeID: HUSH, allocatable: {count: 25}}]}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: share.example.com}
spec: {storageCapacity: true, tokenRequests: [{audience: HUSH}]}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: share-1}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  claimRef: {namespace: team, name: scratch}
  mountOptions: [password=HUSH]
  csi: {driver: share.example.com, volumeHandle: HUSH, volumeAttributes: {name: HUSH}}
  nodeAffinity:
    required:
      nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [us-east-1b]}]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: scratch, namespace: team}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: share-1}
---
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata: {name: batch-a, creationTimestamp: "2026-03-01T07:00:00Z"}
status:
  conditions:
  - {type: Initialized, status: "True", lastTransitionTime: "2026-03-01T07:00:41Z", message: HUSH}
