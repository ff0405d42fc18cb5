# shellcheck shell=bash
# The Debian and Ubuntu packages that scripts/setup installs, by purpose.
# A name that ends in "?" is skipped where the distribution lacks it: CMake then fetches that
# library, or the tests that need it skip.

# shellcheck disable=SC2034
declare -A packages=(
  # Compiling the probe and the registry.
  [build]="g++ cmake ninja-build git ca-certificates
           nlohmann-json3-dev libfmt-dev libcli11-dev? libpugixml-dev libstb-dev? libxxhash-dev libssl-dev
           opencl-c-headers libsqlite3-dev libsqlitecpp-dev? libzstd-dev zlib1g-dev"

  # Compiling the probe alone: for other machines, and on a phone under Termux's own names.
  [probe]="cmake ninja-build git ca-certificates
           nlohmann-json3-dev libfmt-dev libcli11-dev? libstb-dev? libxxhash-dev opencl-c-headers"
  [aarch64-linux]="g++-aarch64-linux-gnu"
  [armv7-linux]="g++-arm-linux-gnueabihf"
  [termux]="clang cmake ninja git nlohmann-json? opencl-headers? xxhash?"

  # Testing those builds.
  [targets]="qemu-user binutils-aarch64-linux-gnu clang-16"

  # Surveying: the ICD loader, and a driver for machines that have none.
  [run]="ocl-icd-libopencl1"
  [pocl]="pocl-opencl-icd"

  [test]="doctest-dev ocl-icd-opencl-dev pocl-opencl-icd clinfo oclgrind curl openssl locales sqlite3
          libopencv-imgproc-dev libopencv-features2d-dev libclblast-dev chromium?
          default-jdk-headless? libandroid-json-org-java?"

  # What Mesa's Rusticl needs. scripts/with-driver unpacks the driver itself, so that it is not registered.
  [rusticl]="libclc-15 libllvmspirvlib15 libclang-cpp15 libdrm2 libdrm-nouveau2 libexpat1 libsensors5"

  # For the tests of `gpucensus ssh`. It is listed apart because it leaves a disabled service on the machine.
  [sshd]="openssh-client openssh-server"

  # Where the machine has no Node.js from elsewhere.
  [node]="nodejs npm"

  [lint]="clang-format-22 clang-tidy-22 shellcheck flake8 mypy"
  [probe_bench]="clpeak"
  [registry_bench]="wrk"
  [fuzz]="clang-22 libclang-rt-22-dev llvm-22"

  # CPack, docker/Dockerfile and scripts/release-check.
  [package]="dpkg-dev file"
  [image]="busybox"
  [release]="debootstrap buildah docker-compose iproute2 jq curl"
)
