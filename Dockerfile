# One image for `voiced serve` (the default) and `voiced speech`.

FROM golang:1.26.8-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# The ONNX Runtime binding needs cgo.
RUN CGO_ENABLED=1 go build -trimpath -o /out/voiced ./cmd/voiced

FROM mambaorg/micromamba:2.3.2 AS onnxruntime
USER root
RUN micromamba create --yes --prefix /opt/onnxruntime --override-channels --channel conda-forge 'onnxruntime-cpp=1.24.2=*cpu'

FROM debian:12.11-slim
RUN apt-get update \
    && apt-get upgrade -y \
    && apt-get install -y --no-install-recommends ca-certificates curl espeak-ng \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin voiced \
    && install -d -o voiced -g voiced /var/cache/voiced
COPY --from=onnxruntime /opt/onnxruntime/lib /opt/onnxruntime/lib
COPY --from=build /out/voiced /usr/local/bin/voiced

# voiced looks for ONNX Runtime under CONDA_PREFIX. Both commands use one port, so one health check serves both.
ENV CONDA_PREFIX=/opt/onnxruntime \
    VOICED_CACHE_DIR=/var/cache/voiced \
    VOICED_LISTEN=0.0.0.0:8080 \
    VOICED_SPEECH_LISTEN=0.0.0.0:8080
USER 10001:10001
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=3s --start-period=30s \
    CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["voiced"]
CMD ["serve"]
