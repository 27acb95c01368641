"""A kernel-launch project, with the commands that the toolkit's samples use."""

import pytest

pytestmark = pytest.mark.slow

FILES = {
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.16)
        project(launches LANGUAGES CXX)
        include($ENV{ASCEND_HOME_PATH}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
        ascendc_library(kernels SHARED ramp.cpp)
        ascendc_include_directories(kernels PRIVATE inc)
        ascendc_compile_definitions(kernels HAVE_WORKSPACE -DHAVE_TILING $<$<BOOL:1>:START=10>)
        ascendc_compile_options(kernels PRIVATE -DSIGN=-1 -mllvm -cce-aicore-jump-expand=true)
        add_executable(host host.cpp)
        target_compile_options(host PRIVATE -std=c++17)
        target_link_libraries(host PRIVATE host_intf_pub kernels ascendcl tiling_api)
    """,
    "inc/ramp.h": "struct Ramp { int count; };",
    "ramp.cpp": """#include "kernel_operator.h"
        #include "ramp.h"
        using namespace AscendC;
        extern "C" __global__ __aicore__ void ramp(GM_ADDR y, float step, GM_ADDR work, Ramp size) {
          auto* saved = (__gm__ float*)work;
          *saved = step * SIGN;
          for (int i = 0; i < size.count; ++i) ((__gm__ float*)y)[i] = START + i * *saved;
          ((__gm__ float*)y)[0] = work == GetUserWorkspace(GetSysWorkSpacePtr());
        }
    """,
    "host.cpp": """#include <cstdio>
        #include "aclrtlaunch_ramp.h"
        #include "inc/ramp.h"
        #include "tiling/tiling_api.h"
        #include "tiling/platform/platform_ascendc.h"
        int main(int count, char**) {
          auto* platform = platform_ascendc::PlatformAscendCManager::GetInstance();
          void *y, *work;
          float result[3];
          Ramp shape{2 + count};
          aclInit(nullptr);
          aclrtSetDevice(0);
          aclrtMalloc(&y, sizeof result, ACL_MEM_MALLOC_HUGE_FIRST);
          aclrtMalloc(&work, platform->GetLibApiWorkSpaceSize() + 4, ACL_MEM_MALLOC_HUGE_FIRST);
          ACLRT_LAUNCH_KERNEL(ramp)(1, nullptr, y, 0.5F, work, &shape);
          aclrtSynchronizeStream(nullptr);
          aclrtMemcpy(result, sizeof result, y, sizeof result, ACL_MEMCPY_DEVICE_TO_HOST);
          std::printf("%s %g %g %g\\n", aclrtGetSocName(), result[0], result[1], result[2]);
        }
    """,
}


def test_a_launch_stub_runs_its_kernel_under_the_checker(toolkit_shell, tmp_path):
    (tmp_path / "inc").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    script = """
        cmake -B build -G Ninja -DSOC_VERSION=Ascend910B4 -DCMAKE_INSTALL_PREFIX=out
        ninja -C build install
    """
    toolkit_shell(script, tmp_path)
    assert toolkit_shell("build/host", tmp_path) == "Ascend910B4 1 9.5 9\n"
    assert (tmp_path / "out/include/kernels/aclrtlaunch_ramp.h").is_file()
    assert (tmp_path / "out/lib/libkernels.so").is_file()
    overrun = toolkit_shell("build/host " + "x " * 20, tmp_path, succeeds=False)
    assert "ramp.cpp:7: error: out-of-bounds" in overrun
    assert "no work to do" in toolkit_shell("ninja -C build", tmp_path)
    assert "launch stubs" in toolkit_shell("touch inc/ramp.h; ninja -n -C build", tmp_path)


def test_cpu_mode_reaches_a_target_through_the_library_that_it_links(toolkit_shell, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.16)
        project(cpu_mode LANGUAGES CXX)
        find_package(tikicpulib REQUIRED)
        add_library(kernels SHARED kernel.cpp)
        target_link_libraries(kernels PUBLIC tikicpulib::Ascend910B1)
        add_executable(host host.cpp)
        target_compile_options(host PRIVATE -std=c++17 -D_GLIBCXX_USE_CXX11_ABI=0)
        target_link_libraries(host PRIVATE $<BUILD_INTERFACE:kernels>)
    """)
    (tmp_path / "kernel.cpp").write_text("""#include <cstdint>
        __global__ __aicore__ void chip(__gm__ int32_t* y) { *y = __NPU_ARCH__; }
    """)
    (tmp_path / "host.cpp").write_text("""#include <cstdio>
        #include "tikicpulib.h"
        __global__ __aicore__ void chip(__gm__ int32_t* y);
        int main() {
          auto* y = static_cast<int32_t*>(AscendC::GmAlloc(4));
          ICPU_RUN_KF(chip, ASCENDC_CPU_DEBUG, y);
          std::printf("%d\\n", *y);
        }
    """)
    toolkit_shell("cmake -B build -G Ninja && ninja -C build", tmp_path)
    assert toolkit_shell("build/host", tmp_path) == "2201\n"
