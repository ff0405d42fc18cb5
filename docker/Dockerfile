# The images of the registry (--target server) and of the probe (--target probe). Build from the project's root.

# On an image with nvcc and a glibc no newer than Debian 12's, the CUDA kernels are compiled into the probe.
ARG BUILD_IMAGE=debian:12-slim

FROM $BUILD_IMAGE AS build
WORKDIR /source
COPY scripts/common.sh scripts/packages.sh scripts/setup scripts/
RUN scripts/setup build image
COPY . .
RUN cmake --preset native && cmake --build build --parallel "$(nproc)" && cmake --install build --strip --prefix /staged

# All that the registry's image holds: the program, BusyBox for the health check, and their libraries.
WORKDIR /registry
RUN mkdir -p bin data tmp && chown 10001:10001 data && chmod 1777 tmp \
 && cp /staged/bin/gpucensus-server /bin/busybox bin/ \
 && ldd bin/* | grep -o '/[^ ]* (' | tr -d '(' | sort -u | xargs cp --dereference --parents --target-directory .


FROM debian:12-slim AS probe
# Debian's packages of the drivers to add, such as mesa-opencl-icd or pocl-opencl-icd. NVIDIA's come from the host.
ARG DRIVERS=
RUN apt-get update -qq \
 && apt-get install -y -qq --no-install-recommends ocl-icd-libopencl1 ca-certificates $DRIVERS \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home probe
COPY --from=build /staged/bin/gpucensus /usr/local/bin/
COPY --from=build /staged/lib/gpucensus/ /usr/local/lib/gpucensus/
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001:10001
WORKDIR /home/probe
ENTRYPOINT ["gpucensus"]


FROM scratch AS server
COPY --from=build /registry/ /
ENV PATH=/bin
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
  CMD ["busybox", "wget", "-q", "-Y", "off", "-O", "/dev/null", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["gpucensus-server"]
CMD ["serve", "--listen", "0.0.0.0:8080", "--require-token"]
