FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/docbudget && /opt/docbudget/bin/pip install --no-cache-dir "/source[s3]"

FROM python:3.11-slim
COPY --from=build /opt/docbudget /opt/docbudget
RUN useradd --uid 10001 --create-home docbudget
USER 10001
WORKDIR /home/docbudget
# On this address the server starts only with authentication, or with --public.
ENV PATH=/opt/docbudget/bin:$PATH DOCBUDGET_HOST=0.0.0.0 DOCBUDGET_PORT=8000 DOCBUDGET_INDEX=/index
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"DOCBUDGET_PORT\"]}/healthz')"]
ENTRYPOINT ["docbudget"]
CMD ["serve"]
