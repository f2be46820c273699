#!/bin/sh
# Installs the package with the smallest torch that can be had. Arguments go to `uv pip install`.
# TORCH=auto takes the build for this machine's GPU, if it has one.
set -eu
uv=${UV:-uv}
backend=${TORCH:-cpu}
if "$uv" pip install --torch-backend "$backend" "$@"; then
    echo "Installed with torch's $backend build."
else
    echo "That failed, so PyPI's torch is tried instead. On Linux it brings over 3 GB of CUDA libraries."
    # Triton is a gigabyte more, and only compiles kernels for a GPU.
    echo triton | "$uv" pip install --excludes - "$@"
    echo "Installed with PyPI's torch."
fi
