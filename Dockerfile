FROM python:3.11-slim
RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir --constraint /source/constraints.txt "/source[s3]"
RUN useradd --uid 1000 --create-home crowd && install -d -o crowd -m 700 /data
USER crowd
ENV CROWD_HOME=/data CROWD_LOG_FORMAT=json PYTHONUNBUFFERED=1
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["crowd", "serve", "--host", "0.0.0.0", "--port", "8000"]
