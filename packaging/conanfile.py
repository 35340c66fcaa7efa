import json
from pathlib import Path

from conan import ConanFile
from conan.tools.apple import is_apple_os
from conan.tools.build import check_min_cppstd
from conan.tools.files import copy


class VexliteConan(ConanFile):
    name = "vexlite"
    description = "Vector expressions, reductions and FFTs for OpenCL"
    license = "BSL-1.0"
    topics = ("opencl", "gpgpu", "fft", "header-only")
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    default_options = {"boost/*:header_only": True}
    no_copy_source = True

    def set_version(self):
        manifest = Path(self.recipe_folder, "vcpkg", "vexlite", "vcpkg.json")
        self.version = json.loads(manifest.read_text(encoding="utf-8"))["version"]

    def export_sources(self):
        for pattern in ("conan/mpi.cmake", "vexliteCompiled.cmake"):
            copy(self, pattern, self.recipe_folder, Path(self.export_sources_folder, "cmake"), keep_path=False)
        for pattern in ("include/*.hpp", "LICENSE"):
            copy(self, pattern, Path(self.recipe_folder).parent, self.export_sources_folder)

    def requirements(self):
        self.requires("boost/[>=1.74 <2]")
        # On Apple's systems Boost.Compute includes the framework's headers.
        if not is_apple_os(self):
            self.requires("opencl-headers/2025.07.22")
            self.requires("opencl-icd-loader/2025.07.22")

    def validate(self):
        check_min_cppstd(self, 20)

    def package_id(self):
        self.info.clear()

    def package(self):
        for pattern in ("include/*.hpp", "cmake/*"):
            copy(self, pattern, self.source_folder, self.package_folder)
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder, "licenses"))

    def package_info(self):
        core, mpi = self.cpp_info.components["vexlite"], self.cpp_info.components["mpi"]
        # Conan always defines a target for the whole package, which must not be vexlite::vexlite.
        self.cpp_info.set_property("cmake_target_name", "vexlite::all")
        self.cpp_info.set_property("pkg_config_name", "vexlite-all")
        self.cpp_info.set_property("cmake_build_modules", ["cmake/mpi.cmake", "cmake/vexliteCompiled.cmake"])
        for name, part in (("vexlite", core), ("mpi", mpi)):
            part.set_property("cmake_target_name", f"vexlite::{name}")
            part.bindirs = []
            part.libdirs = []
        core.set_property("pkg_config_name", "vexlite")
        mpi.requires = ["vexlite"]
        core.requires = ["boost::headers"]
        if is_apple_os(self):
            core.frameworks = ["OpenCL"]
        else:
            core.requires += ["opencl-headers::opencl-headers", "opencl-icd-loader::opencl-icd-loader"]
        if self.settings.os in ("Linux", "FreeBSD"):
            core.system_libs = ["pthread"]
