import subprocess

from asctwin.driver.arguments import parse_command

HOST = """
#include <cstdio>
#include "acl/acl.h"
#include "acl/acl_prof.h"
#include "aclnn/acl_meta.h"
#include "opdev/fp16_t.h"
#include "tiling/platform/platform_ascendc.h"
int main() {
  const unsigned cores = platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAic();
  std::printf("%s %u %x\\n", aclrtGetSocName(), cores, op::fp16_t(1.5).val);
}
"""


def test_plain_cxx11_builds_a_host_program_for_either_card(toolkit_shell, tmp_path):
    (tmp_path / "host.cpp").write_text(HOST)
    script = """
        c++ -std=c++11 -Wall -Werror host.cpp -I"$ASCEND_HOME_PATH/include" \\
          -L"$ASCEND_HOME_PATH/lib64" -lascendcl -lplatform -lnnopbase
        ./a.out
        eval "$(asctwin env --soc Ascend910B4)"
        ./a.out
    """
    assert toolkit_shell(script, tmp_path) == "Ascend950 32 3e00\nAscend910B4 20 3e00\n"


def test_bisheng_is_the_driver_and_follows_the_chosen_card(toolkit_shell, tmp_path):
    (tmp_path / "k.asc").write_text("#if __NPU_ARCH__ == 2201\nchip 2201\n#endif\n")
    script = 'ASCTWIN_SOC=910b bisheng -E k.asc -I"$ASCEND_HOME_PATH/include" | grep ^chip'
    assert toolkit_shell(script, tmp_path) == "chip 2201\n"


def test_the_settings_are_text_and_add_nothing_twice(command, tmp_path):
    home = tmp_path / "it's $(touch ran) `here`"
    settings = command("env", "--home", home).stdout
    script = f'unset LD_LIBRARY_PATH; {settings} {settings} echo "$LD_LIBRARY_PATH"'
    shown = subprocess.check_output(["sh", "-euc", script], cwd=tmp_path, text=True)
    assert shown == f"{home}/lib64\n"
    assert (home / "set_env.sh").read_text() == settings
    assert not (tmp_path / "ran").exists()


def test_a_real_toolkit_is_left_alone(command, tmp_path):
    (tmp_path / "cann/include").mkdir(parents=True)
    result = command("env", "--home", "cann")
    assert (result.returncode, result.stdout) == (2, "")
    assert "is no home of asctwin's" in result.stderr
    assert [path.name for path in (tmp_path / "cann").rglob("*")] == ["include"]


def test_an_unknown_card_is_refused(command):
    result = command("env", "--home", "home", "--soc", "Ascend310P3")
    assert (result.returncode, result.stdout) == (2, "")
    assert "--soc takes Ascend950 or Ascend910B" in result.stderr


def test_the_driver_finds_its_own_headers_by_their_real_names(command, tmp_path):
    command("env", "--home", "home")
    flags = parse_command([f"-I{tmp_path}/home/asc/include", "-Iother"]).preprocessor_flags
    assert flags == ["-I", "other"]
