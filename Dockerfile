FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN install -d -o 10001 -g 10001 /data
# The certificates of a rediss:// server and of an https webhook are checked against these.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /source/target/release/warpback /usr/local/bin/
USER 10001:10001
ENV WARPBACK_LISTEN=0.0.0.0:8080 WARPBACK_DATA=/data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["warpback"]
