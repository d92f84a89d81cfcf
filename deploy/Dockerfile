# One image per extra: gateway, flower, or a service's name.
FROM python:3.12-slim

RUN useradd --create-home --uid 1000 punwright \
    && install --directory --owner punwright /cache

ARG EXTRA
# Empty by default. An index of CPU-only torch builds here saves gigabytes in each CPU image.
ARG PIP_EXTRA_INDEX_URL
RUN --mount=type=bind,target=/source \
    --mount=type=cache,target=/root/.cache/pip \
    pip install --constraint /source/constraints.txt "/source[${EXTRA}]"

ENV PUNWRIGHT_CACHE_DIR=/cache/punwright \
    HF_HOME=/cache/huggingface \
    PYTHONUNBUFFERED=1
USER punwright
WORKDIR /home/punwright
ENTRYPOINT ["punwright"]
