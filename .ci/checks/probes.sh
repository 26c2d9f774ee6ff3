#!/bin/bash
# All that can be shown of the probes with no GPU, through the vendors' real compilers, headers and libraries. Then the
# portable program, on the glibc of CentOS 7.
. .ci/common.sh
need_packages g++ binutils libamdhip64-dev llvm-22 liblzma-dev libbz2-dev nettle-dev
need_python
need_cuda_headers

from_conda_forge() {
    [[ -d $TOOLS/$1/conda-meta ]] || micromamba create --yes --quiet --prefix "$TOOLS/$1" -c conda-forge "$2"
}
from_conda_forge rocm6 hip-runtime-amd=6.3.3
[[ -d $TOOLS/nvrtc12 ]] ||
    pip install --quiet --disable-pip-version-check --no-deps --target "$TOOLS/nvrtc12" nvidia-cuda-nvrtc-cu12==12.4.127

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
hip_headers_of_triton 6 3.3.1
hip_headers_of_triton 7 3.9.0

export ROCM_6=$TOOLS/rocm6 NVRTC_12_WHEEL=$TOOLS/nvrtc12
export OLD_GLIBC=$TOOLS/glibc-2.17/x86_64-conda-linux-gnu/sysroot/lib64
need_toolkit
build all portable build/build-probes build/stand-in.so build/stand-in-ptx.so
python3 -m pytest -q tests/reference/test_probe_kernels.py tests/reference/test_portable.py
