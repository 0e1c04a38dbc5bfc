# Build from the repository's root: docker build -f deploy/Dockerfile -t fabric-twin:0.1.0 .
FROM maven:3.9.9-eclipse-temurin-17 AS build
COPY --from=node:20.19-bookworm-slim /usr/local /opt/node
ENV PATH=/opt/node/bin:$PATH
WORKDIR /source
COPY . .
RUN mvn --batch-mode --quiet -Dmaven.test.skip -pl app -am package \
    && mkdir /opt/fabric-twin \
    && tar -xzf app/target/fabric-twin-*.tar.gz --strip-components=1 -C /opt/fabric-twin

FROM eclipse-temurin:17.0.15_6-jre-jammy
COPY --from=build /opt/fabric-twin /opt/fabric-twin
RUN useradd --uid 10001 --create-home twin && ln -s /opt/fabric-twin/fabric-twin /usr/local/bin/fabric-twin
USER 10001
WORKDIR /home/twin
ENV JAVA_OPTS=-XX:MaxRAMPercentage=70
ENTRYPOINT ["fabric-twin"]
