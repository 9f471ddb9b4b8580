apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: etl}
spec:
  type: Scala
  driver:
    cores: 1
    memory: 2g
  executor:
    instances: 4
    cores: 2
    memory: 6g
