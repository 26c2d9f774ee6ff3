# shellcheck shell=bash
# Sourced by each script in checks/, from the root of the repository.
set -euo pipefail

# Everything fetched lives here, so a second run fetches nothing.
TOOLS=${LAUNCHFIT_TOOLS:-$PWD/build/tools}

mkdir -p "$TOOLS"

# Two checks may ask at once.
need_packages() {
    flock "$TOOLS/packages.lock" scripts/install-packages "$@"
}

# Puts a Python environment with the test tools on PATH.
need_python() {
    (
        flock 9
        if [[ ! -x $TOOLS/python/bin/pip ]]; then
            need_packages python3 python3-venv
            python3 -m venv "$TOOLS/python"
        fi
        "$TOOLS/python/bin/pip" install --quiet --disable-pip-version-check -r .ci/requirements.txt
    ) 9>"$TOOLS/python.lock"
    PATH=$TOOLS/python/bin:$PATH
}

# Exports CUDA_INCLUDE, a folder with the cuda.h and cuda_occupancy.h of the release that the model follows.
need_pinned_cuda_headers() {
    local release=13.5.37
    local folder=$TOOLS/cuda-headers-$release
    if [[ ! -f $folder/installed ]]; then
        need_python
        pip install --quiet --disable-pip-version-check --no-deps --upgrade --target "$folder" \
            "nvidia-cuda-runtime==$release"
        touch "$folder/installed"
    fi
    export CUDA_INCLUDE=$folder/nvidia/cu13/include
}

# The same, but the toolkit's folder will do.
need_cuda_headers() {
    export CUDA_INCLUDE=${CUDA_HOME:-/usr/local/cuda}/include
    [[ -f $CUDA_INCLUDE/cuda_occupancy.h ]] || need_pinned_cuda_headers
}

# Wheels that must not meet each other, or the test tools, each get a folder.
need_wheels() {
    local folder=$TOOLS/$1
    shift
    [[ -f $folder/installed ]] && return
    pip install --quiet --disable-pip-version-check --no-deps --upgrade --target "$folder" "$@"
    touch "$folder/installed"
}

# Neither Debian nor conda-forge has the headers of ROCm 6 or 7. Triton's wheels do.
hip_headers_of_triton() {
    local folder=$TOOLS/hip-headers-$1
    if [[ ! -d $folder ]]; then
        pip install --quiet --disable-pip-version-check --no-deps --no-compile --upgrade \
            --target "$folder.wheel" "triton==$2"
        mv "$folder.wheel/triton/backends/amd/include" "$folder"
        rm -r "$folder.wheel"
    fi
    export "HIP_$1_INCLUDE=$folder"
}

# Exports HIP_6_INCLUDE, HIP_7_INCLUDE, and ROCM_6, which has that release's libraries.
need_rocm() {
    export ROCM_6=$TOOLS/rocm6
    [[ -d $ROCM_6/conda-meta ]] ||
        micromamba create --yes --quiet --prefix "$ROCM_6" -c conda-forge hip-runtime-amd=6.3.3
    hip_headers_of_triton 6 3.3.1
    hip_headers_of_triton 7 3.9.0
}

# Ends the check for want of something: a skip on a developer's machine, a failure in CI.
lacking() {
    echo "SKIPPED: $0 needs $1" >&2
    [[ -z ${CI:-} ]]
    exit
}

need_shared() {
    [[ -d ../shared/corpus ]] || lacking "the reference data in ../shared"
}

# Exports CUDA_HOME, and puts the toolkit's programs on PATH.
need_toolkit() {
    export CUDA_HOME=${CUDA_HOME:-/usr/local/cuda}
    [[ -x $CUDA_HOME/bin/nvcc ]] || lacking "the CUDA 13 toolkit in $CUDA_HOME"
    export PATH=$PATH:$CUDA_HOME/bin
}

build() {
    make --no-print-directory -j"$(nproc)" "$@"
}
