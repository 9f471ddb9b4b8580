apiVersion: batch/v1
kind: Job
metadata: {name: nightly, namespace: team}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, resources: {requests: {cpu: 2, memory: 4Gi}}}]
