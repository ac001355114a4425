FROM python:3.11-slim-bookworm AS build
# With the address of PyTorch's CPU index here, the image is several GB smaller.
ARG TORCH_INDEX=""
RUN python -m venv /opt/firstday
ENV PATH=/opt/firstday/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY requirements.lock .
RUN pip install --constraint requirements.lock ${TORCH_INDEX:+--index-url "$TORCH_INDEX" --no-deps} torch
COPY . .
RUN pip install --constraint requirements.lock ".[s3]"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --home-dir /data --no-create-home firstday && install -d -o firstday -m 700 /data
COPY --from=build /opt/firstday /opt/firstday
ENV PATH=/opt/firstday/bin:$PATH FIRSTDAY_HOME=/data FIRSTDAY_LOG_FORMAT=json FIRSTDAY_LOG_LEVEL=info
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["firstday"]
CMD ["up", "--host", "0.0.0.0"]
