# Another image needs Python 3.11 or later with its venv module, glibc and libstdc++. onnxruntime has no build for Alpine.
ARG BASE_IMAGE=python:3.11-slim

FROM ${BASE_IMAGE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN python3 -m venv /opt/installer && python3 -m venv --without-pip /opt/phrasevec
WORKDIR /source
COPY requirements/service.txt ./
RUN /opt/installer/bin/pip --python /opt/phrasevec install --no-deps --requirement service.txt
COPY . ./
# With no index, this fails if the pins above lack something that the package needs.
RUN /opt/installer/bin/pip wheel --no-deps --wheel-dir /wheels . \
    && /opt/installer/bin/pip --python /opt/phrasevec install --no-index --find-links /wheels 'phrasevec[postgres]'

FROM ${BASE_IMAGE}
COPY --from=build /opt/phrasevec /opt/phrasevec
# Group 0 too, for platforms that run an image as a user of their own choosing.
RUN install --directory --owner 10001 --group 0 --mode 770 /data
ENV PATH=/opt/phrasevec/bin:/usr/local/bin:/usr/bin:/bin \
    PHRASEVEC_HOST=0.0.0.0 \
    PHRASEVEC_PORT=8000 \
    PHRASEVEC_DATA_DIR=/data
USER 10001:10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python3", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['PHRASEVEC_PORT'])); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["phrasevec"]
CMD ["serve"]
