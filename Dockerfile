# One image for both programs. It runs `verifier serve` unless it is given `leaderboard serve`.

# The full base image has the C compiler that the rules are compiled with.
FROM python:3.13-trixie AS build
WORKDIR /src
COPY requirements.lock ./
RUN pip install --no-cache-dir --constraint requirements.lock setuptools mypy msgspec deno filelock
COPY pyproject.toml setup.py README.md LICENSE ./
COPY rules rules
COPY verifier verifier
COPY leaderboard leaderboard
COPY scripts/bundle scripts/bundle
RUN pip wheel --no-cache-dir --no-deps --no-build-isolation --check-build-dependencies --wheel-dir dist . \
    && python -m venv --without-pip /opt/verifier \
    && pip --python /opt/verifier/bin/python install --no-cache-dir --constraint requirements.lock dist/*.whl \
    && /opt/verifier/bin/python -P -c "import rules; assert rules.COMPILED"

FROM python:3.13-slim-trixie
COPY --from=build /opt/verifier /opt/verifier
COPY deploy/image/ /opt/verifier/bin/
# The base has no bytecode for Python's own modules. These imports leave it for those that each start needs.
RUN /opt/verifier/bin/python -c "import leaderboard.cli, verifier.cli, verifier.server" \
    && chmod 755 /opt/verifier/bin/archive /opt/verifier/bin/make-secrets /opt/verifier/bin/probe \
    && install --directory --owner=10001 --group=10001 /data
# Everything that is written goes under /data, so the rest can be mounted read-only.
ENV PATH=/opt/verifier/bin:$PATH \
    PYTHONDONTWRITEBYTECODE=1 \
    TMPDIR=/data \
    VERIFIER_DATA=/data/verifier \
    VERIFIER_HOST=0.0.0.0 \
    VERIFIER_PORT=8080 \
    LEADERBOARD_DATA=/data/leaderboard \
    LEADERBOARD_HOST=0.0.0.0 \
    LEADERBOARD_PORT=8000
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["probe", "verifier"]
CMD ["verifier", "serve"]
