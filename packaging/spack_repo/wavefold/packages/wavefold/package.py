# Only Spack itself can resolve these imports.
# mypy: ignore-errors
from pathlib import Path

from spack.package import conflicts, depends_on, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Wavefold(CMakePackage, CudaPackage, ROCmPackage):
    """Autotuned, reproducible GPU primitives for C and Fortran. Without +rocm or +cuda, it runs on CPUs."""

    git = Path(__file__).resolve().parents[5].as_uri()  # the checkout that holds this recipe

    license("MIT")
    version("main", branch="main")

    variant("mpi", default=False, description="Build libwavefold_mpi")

    conflicts("+cuda", when="+rocm", msg="one build serves one platform")
    conflicts("cuda_arch=none", when="+cuda", msg="name the GPUs, as in cuda_arch=90")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("jansson")
    depends_on("mpi", when="+mpi")
    depends_on("xxhash@0.8:")
    depends_on("boost@1.71: +context context-impl=fcontext", when="~rocm ~cuda")
    depends_on("cuda@12.8:", when="+cuda")
    depends_on("comgr", when="+rocm")
    depends_on("rocprim", when="+rocm")
    depends_on("hiprand", when="+rocm")
    depends_on("rocrand", when="+rocm")

    def cmake_args(self):
        spec = self.spec
        if spec.satisfies("+rocm"):
            settings = {
                "WAVEFOLD_PLATFORM": "amd",
                "GPU_TARGETS": spec.variants["amdgpu_target"].value,
                "ROCM_PATH": spec["hip"].prefix,
                "WAVEFOLD_HIP_COMPILER": spec["llvm-amdgpu"].prefix.bin.join("amdclang++"),
            }
        elif spec.satisfies("+cuda"):
            settings = {
                "WAVEFOLD_PLATFORM": "nvidia",
                "GPU_TARGETS": [f"sm_{arch}" for arch in spec.variants["cuda_arch"].value],
                "WAVEFOLD_NVCC": spec["cuda"].prefix.bin.nvcc,
            }
        else:
            # The library runs this compiler later, when Spack's wrapper would refuse to work.
            settings = {"WAVEFOLD_PLATFORM": "cpu", "CMAKE_CXX_COMPILER": self.compiler.cxx}
        settings["WAVEFOLD_BUILD_TESTS"] = False
        settings["WAVEFOLD_MPI"] = spec.satisfies("+mpi")
        return [self.define(name, value) for name, value in settings.items()]
