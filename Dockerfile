FROM python:3.14-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/birdsnap UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /source
# The dependencies come first, as a layer that a change to the code leaves alone.
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --extra s3 --no-install-project
COPY . .
RUN uv sync --locked --no-dev --extra s3 --no-editable

FROM python:3.14-slim
RUN useradd --uid 1000 --create-home birdsnap \
    && install -d -o birdsnap -g birdsnap /data /cache
COPY --from=build /opt/birdsnap /opt/birdsnap
ENV PATH=/opt/birdsnap/bin:$PATH BIRDSNAP_HOME=/data BIRDSNAP_CACHE=/cache
USER 1000
WORKDIR /data
VOLUME /data /cache
EXPOSE 8000
ENTRYPOINT ["birdsnap"]
CMD ["up", "--host", "0.0.0.0"]
