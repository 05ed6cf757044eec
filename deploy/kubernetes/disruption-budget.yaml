apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: phrasevec
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: phrasevec
