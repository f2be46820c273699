# Two images, built from the repository's root: `fuseki` and `daemon`.
FROM maven:3-eclipse-temurin-17 AS jars
COPY docker/pom.xml /fuseki/
RUN mvn -B -q -f /fuseki/pom.xml dependency:copy-dependencies -DoutputDirectory=lib

FROM eclipse-temurin:17-jre AS fuseki
RUN apt-get update && apt-get install -y --no-install-recommends curl && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home --home-dir /store fuseki
COPY --from=jars /fuseki/lib /fuseki/lib
COPY docker/fuseki.sh docker/fuseki.ttl /fuseki/
USER fuseki
WORKDIR /store
ENTRYPOINT ["/fuseki/fuseki.sh"]

FROM python:3.11-slim AS daemon
# Java is for `validate --reason`.
RUN apt-get update && apt-get install -y --no-install-recommends default-jre-headless && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home --home-dir /project ontokom
COPY . /source
RUN pip install --no-cache-dir "uv>=0.10" && /source/docker/install.sh --system --no-cache --compile-bytecode /source \
    && pip uninstall --yes uv
USER ontokom
WORKDIR /project
ENTRYPOINT ["/source/docker/daemon.sh"]
