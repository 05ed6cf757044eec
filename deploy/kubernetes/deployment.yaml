apiVersion: apps/v1
kind: Deployment
metadata:
  name: phrasevec
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: phrasevec
  progressDeadlineSeconds: 1800 # as long as the startup probe waits
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels:
        app.kubernetes.io/name: phrasevec
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8000"
    spec:
      # Or the Service named phrasevec would set PHRASEVEC_PORT to a URL.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # More than PHRASEVEC_DRAIN_SECONDS plus PHRASEVEC_STOP_SECONDS.
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: phrasevec
      containers:
        - name: phrasevec
          image: phrasevec
          ports:
            - name: http
              containerPort: 8000
          env:
            - name: PHRASEVEC_API_KEY
              valueFrom:
                secretKeyRef:
                  name: phrasevec
                  key: api-key
            - name: PHRASEVEC_DATABASE_URL
              valueFrom:
                secretKeyRef:
                  name: phrasevec
                  key: database-url
            # After SIGTERM the pod fails /ready, but goes on answering until proxies have stopped sending to it.
            - name: PHRASEVEC_DRAIN_SECONDS
              value: "10"
          # After a change of model, a pod composes the collections again before it opens its port.
          startupProbe:
            httpGet:
              path: /health
              port: http
            periodSeconds: 3
            failureThreshold: 600
          readinessProbe:
            httpGet:
              path: /ready
              port: http
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 2
          livenessProbe:
            httpGet:
              path: /health
              port: http
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            requests:
              cpu: "1"
              memory: 1Gi
            limits:
              cpu: "2"
              memory: 2Gi
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir:
            sizeLimit: 256Mi
