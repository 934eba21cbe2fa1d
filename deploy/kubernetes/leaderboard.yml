# A host with the verifier as its sidecar, for Kubernetes 1.29 or later. docs/deploying.md has the steps.
# For a host of your own, replace the `leaderboard` container.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: leaderboard
spec:
  # The boards and this ledger are SQLite files. replicated.yml has no such limit.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: leaderboard
  template:
    metadata:
      labels:
        app: leaderboard
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      # A Service named `verifier` or `leaderboard` would otherwise overwrite VERIFIER_PORT or LEADERBOARD_PORT.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      initContainers:
        - name: verifier
          image: replay-verifier:0.2.0
          restartPolicy: Always # a sidecar: it starts before the host, and stops after it
          env:
            - { name: VERIFIER_SEAL_WITHIN, value: "10" }
            - { name: VERIFIER_KEYS_FILE, value: /secrets/keys }
            - { name: VERIFIER_TOKEN_FILE, value: /secrets/token }
          ports:
            - { name: verifier, containerPort: 8080 }
          startupProbe:
            httpGet: { path: /readyz, port: 8080 }
            periodSeconds: 1
            timeoutSeconds: 3
            failureThreshold: 60
          # Not /readyz: a restart mends no ledger, and an unready sidecar would take the boards down with it.
          livenessProbe: &verifier-is-up
            httpGet: { path: /healthz, port: 8080 }
            timeoutSeconds: 3
          readinessProbe: *verifier-is-up
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { cpu: "1", memory: 2Gi } # 256Mi will do with no game folders
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: verifier-secrets, mountPath: /secrets, readOnly: true }
      containers:
        - name: leaderboard
          image: replay-verifier:0.2.0
          command: [leaderboard, serve]
          env:
            # Where players reach the site. While this is empty, they sign for a random name.
            - { name: LEADERBOARD_PUBLIC_URL, value: "" }
            - { name: LEADERBOARD_VERIFIER, value: "http://127.0.0.1:8080" }
            - { name: LEADERBOARD_METRICS_HOST, value: 0.0.0.0 }
            - { name: LEADERBOARD_METRICS_PORT, value: "9101" }
            # Your ingress's network. While this is empty, all players behind it share one rate limit.
            - { name: LEADERBOARD_TRUSTED_PROXIES, value: "" }
            - { name: VERIFIER_TOKEN_FILE, value: /secrets/token }
          ports:
            - { name: http, containerPort: 8000 }
            - { name: metrics, containerPort: 9101 }
          startupProbe:
            httpGet: { path: /healthz, port: 8000 }
            periodSeconds: 1
            failureThreshold: 1800 # the first start of a release migrates the tables before it listens
          livenessProbe: &leaderboard-is-up
            httpGet: { path: /healthz, port: 8000 }
            timeoutSeconds: 3
          readinessProbe: *leaderboard-is-up
          resources:
            requests: { cpu: 250m, memory: 128Mi }
            limits: { cpu: "1", memory: 512Mi }
          securityContext: *confined
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: host-secrets, mountPath: /secrets, readOnly: true }
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: leaderboard
        - name: verifier-secrets
          secret:
            secretName: verifier
            defaultMode: 0440
        - name: host-secrets # the token alone: whoever has the keys can forge tickets
          secret:
            secretName: verifier
            defaultMode: 0440
            items:
              - { key: token, path: token }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: leaderboard
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 5Gi
---
# The verifier's port is left out on purpose.
apiVersion: v1
kind: Service
metadata:
  name: leaderboard
spec:
  selector:
    app: leaderboard
  ports:
    - { name: http, port: 80, targetPort: http }
---
# A pod's annotations name one port, which is the verifier's. This has Prometheus scrape the leaderboard too.
apiVersion: v1
kind: Service
metadata:
  name: leaderboard-metrics
  annotations:
    prometheus.io/scrape: "true"
    prometheus.io/port: "9101"
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app: leaderboard
  ports:
    - { name: metrics, port: 9101, targetPort: metrics }
