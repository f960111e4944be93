# From the project's root: docker build --file docs/deployment/Dockerfile --tag trendweave .
FROM python:3.11-slim

COPY . /src
RUN pip install --no-cache-dir --constraint /src/requirements.txt /src \
    && useradd --system --create-home trendweave \
    && install --directory --owner trendweave --mode 700 /data

USER trendweave
ENV TRENDWEAVE_HOME=/data
EXPOSE 8040
ENTRYPOINT ["trendweave"]
CMD ["serve", "--host", "0.0.0.0"]
