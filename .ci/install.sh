# shellcheck shell=bash
# Installs what .ci/run needs, and puts it on PATH. Sourced from the project's root, as root on Debian.

tools=${GRADEKIT_CI_TOOLS:-/opt/gradekit-ci}
packages=(g++ clang libc++-dev libc++abi-dev default-jdk-headless golang-go mono-mcs libmono-system-numerics4.0-cil ruby pypy3 python3 python3-pytest python3-venv junit5 catch2 make cmake valgrind chromium shellcheck iproute2 slurmctld slurmd slurm-client munge)
command -v npm > /dev/null || packages+=(nodejs npm)
if ! dpkg -s "${packages[@]}" > /dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" > /dev/null
fi

# Debian's Kotlin is too old, and Debian has no Rust library for macOS.
[[ -x $tools/kotlin/bin/kotlinc ]] || micromamba create -qy -p "$tools/kotlin" -c conda-forge --no-deps kotlin
[[ -x $tools/rust-macos/bin/cargo ]] || micromamba create -qy -p "$tools/rust-macos" -c conda-forge rust rust-std-aarch64-apple-darwin
[[ -x $tools/web/node_modules/.bin/playwright-core ]] || npm install --silent --prefix "$tools/web" typescript@5 eslint@9 @eslint/js@9 globals playwright-core@1 @types/node@20
[[ -x $tools/lint/bin/mypy ]] || { python3 -m venv "$tools/lint" && "$tools/lint/bin/pip" install -q ruff==0.17.8 mypy==2.5.0; }
ruff() { "$tools/lint/bin/ruff" "$@"; }
mypy() { "$tools/lint/bin/mypy" "$@"; }
export PATH=$PATH:$tools/kotlin/bin:$tools/web/node_modules/.bin NODE_PATH=$tools/web/node_modules
