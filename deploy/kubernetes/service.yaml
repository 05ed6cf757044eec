apiVersion: v1
kind: Service
metadata:
  name: phrasevec
spec:
  selector:
    app.kubernetes.io/name: phrasevec
  ports:
    - name: http
      port: 80
      targetPort: http
