FROM debian:trixie-slim AS base
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        bubblewrap default-jdk-headless g++ gcc libc6-dev libseccomp2 pypy3 python3 tini \
    && rm -rf /var/lib/apt/lists/*

FROM base AS build
# npm builds the page's editor.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates npm python3-venv
WORKDIR /source
COPY requirements/serve.txt requirements/
RUN python3 -m venv /opt/pansa \
    && /opt/pansa/bin/pip install --no-cache-dir --no-deps --requirement requirements/serve.txt
COPY . .
RUN /opt/pansa/bin/pip install --no-cache-dir --no-deps --no-build-isolation . \
    && test -s /opt/pansa/lib/python3*/site-packages/pansa_service/web/static/codemirror.js

FROM base
COPY --from=build /opt/pansa /opt/pansa
RUN useradd --uid 10001 --user-group --home-dir /var/lib/pansa --shell /usr/sbin/nologin pansa \
    && install --directory --owner pansa --group pansa --mode 700 /var/lib/pansa /backups
ENV PATH=/opt/pansa/bin:/usr/local/bin:/usr/bin:/bin PANSA_DATA_DIR=/var/lib/pansa
USER 10001:10001
WORKDIR /var/lib/pansa
EXPOSE 8000
# tini reaps the boxes of a worker's child that was killed.
ENTRYPOINT ["tini", "--"]
CMD ["pansa", "serve", "--host", "0.0.0.0"]
