ARG BASE=debian:bookworm-slim
FROM ${BASE}
COPY packages.txt setup.sh preload.c /recipe/
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive xargs -a /recipe/packages.txt \
        apt-get install --yes --no-install-recommends \
    && sh /recipe/setup.sh
