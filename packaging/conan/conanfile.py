"""The SDK of evtrace, built from the source tree that this recipe is part of."""

import re
from pathlib import Path
from typing import Any

from conan import ConanFile
from conan.errors import ConanInvalidConfiguration
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout
from conan.tools.files import copy, rmdir


class Evtrace(ConanFile):
    name = "evtrace"
    description = "The SDK of evtrace: event tracing for C++ on Linux, in ETW's formats"
    license = "MIT"
    package_type = "static-library"
    # Conan replaces the names by an object.
    settings: Any = ("os", "arch", "compiler", "build_type")

    def source_tree(self) -> Path:
        return Path(self.recipe_folder).parents[1]

    def set_version(self) -> None:
        header = (self.source_tree() / "sdk/include/evtrace/version.hpp").read_text()
        self.version = ".".join(re.findall(r"^#define \w+ (\d+)", header, re.MULTILINE))

    def export_sources(self) -> None:
        files = ("CMakeLists.txt", "LICENSE", "README.md", "codegen/*.cmake")
        for pattern in (*files, "cmake/*", "sdk/*", "docs/*", "examples/*"):
            copy(self, pattern, self.source_tree(), self.export_sources_folder, excludes="build")

    def requirements(self) -> None:
        self.requires("boost/[>=1.81 <2]", transitive_headers=True, libs=False)

    def validate(self) -> None:
        if self.settings.os != "Linux":
            raise ConanInvalidConfiguration("for Windows, build evtrace as part of your project")

    def layout(self) -> None:
        cmake_layout(self)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.cache_variables["EVTRACE_SDK_ONLY"] = True
        toolchain.generate()
        CMakeDeps(self).generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder) / "licenses")
        rmdir(self, Path(self.package_folder) / "share")

    def package_info(self) -> None:
        self.cpp_info.libs = ["evtrace_sdk"]
        # Its own package file also has evtrace::c and the CMake functions.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["lib/cmake/evtrace"]
