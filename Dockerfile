# Untested: see docs/deploying.md.
FROM python:3.13-slim
RUN apt-get update && apt-get install --yes --no-install-recommends chromium \
    && rm -rf /var/lib/apt/lists/*
COPY . /source
RUN pip install --no-cache-dir /source && rm -rf /source \
    && useradd --create-home tourscout
USER tourscout
ENV TOURSCOUT_HOME=/home/tourscout/data
# Builds the place index into the image. The secret key that it generates must not stay there.
RUN tourscout migrate && rm "$TOURSCOUT_HOME/secret-key"
EXPOSE 8000
ENTRYPOINT ["tourscout"]
CMD ["serve", "--host", "0.0.0.0"]
