# The native image. From the root of the checkout, on Linux:
#   ./trimtab build --native && docker build -f deploy/image/Dockerfile -t trimtab:0.1.0 .
# The base must have zlib, and a glibc at least as new as the machine that built the executable.
ARG BASE=debian:13-slim
FROM ${BASE}
COPY target/trimtab-runner /trimtab
# The public CAs for HTTPS are built into the executable. Under this name it is `trimtab nanny`.
RUN ln -s /trimtab /pod_nanny
USER 65532:65532
EXPOSE 8000 8085
ENTRYPOINT ["/trimtab"]
CMD ["run"]
