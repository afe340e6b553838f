"""`ferry doctor`, on made-up machines: each test builds one in the folder `root`."""

import os
import shutil
import subprocess
from pathlib import Path

from harness import FERRY, MOCK_DRIVER, Skip, assert_says, ferry, launches_that, run_cases

POCL = Path(os.environ.get("STRICT_ICD_POCL", "/etc/OpenCL/vendors/pocl.icd"))
NVIDIA, AMD, INTEL = "0x10de", "0x1002", "0x8086"
NVIDIA_LIBRARY = "usr/lib/libnvidia-opencl.so.1"
NVIDIA_NODES = ["nvidiactl", "nvidia-uvm", "nvidia0"]
STEERING = ("OCL_", "OPENCL_", "FERRY_DEVICE", "CUDA_")
NOBODY = 65534


def write(path, text=""):
    file = Path("root", path).resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    return file


def mock(path):
    """The file's name chooses the behaviour: see mock_driver.c."""
    return shutil.copy(MOCK_DRIVER, write(path))


def register(name, library):
    return write(f"etc/OpenCL/vendors/{name}.icd", f"{library}\n")


def with_pocl():
    if not POCL.exists():
        raise Skip("needs pocl")
    return register("pocl", POCL.read_text().strip())


def card(vendor, module, kind="0x030000", address="0000:01:00.0"):
    for name, text in {"vendor": vendor, "class": kind, "uevent": f"DRIVER={module}" if module else ""}.items():
        write(f"sys/bus/pci/devices/{address}/{name}", text + "\n")


def nodes(*names):
    for name in names:
        write(f"dev/{name}").chmod(0o666)


def doctor(*words, code=1, unprivileged=False, **variables):
    if not Path("root/etc/os-release").exists():
        write("etc/os-release", 'NAME="Debian"\nID=debian\n')
    options = {}
    if unprivileged and os.geteuid() == 0:
        # Permissions do not bind root, and nobody else may be able to reach the build folder.
        os.chmod(".", 0o755)
        options = {"program": shutil.copy(FERRY, Path("ferry").resolve()), "user": NOBODY, "group": NOBODY,
                   "extra_groups": []}
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(STEERING)}
    return ferry("doctor", "--root", Path("root").resolve(), *words, code=code, variables={**inherited, **variables},
                 **options)


def diagnosis(layer, problem, remedy, *words, **options):
    """Checks the summary, and returns the first line of its remedy."""
    output = doctor(*words, **options)
    summary, _, fix = output.partition("First broken layer: ")[2].partition("To fix it:\n")
    assert summary.startswith(layer + "\n") and problem in summary and remedy in fix, output
    assert "\033" not in output, output
    return fix.splitlines()[0].strip()


def follow(remedy):
    """Runs a remedy, which touches the made-up machine alone."""
    assert str(Path("root").resolve()) in remedy, remedy
    subprocess.run(remedy.replace("sudo ", ""), shell=True, check=True, stdout=subprocess.DEVNULL)


def test_sound_machine():
    with_pocl()
    write("etc/OpenCL/vendors/README", "not an ICD file")
    card("0x1a03", "ast")
    card(INTEL, "intel_vpu", kind="0x120000", address="0000:02:00.0")
    card(NVIDIA, "vfio-pci", address="0000:03:00.0")
    output = doctor(code=0)
    assert_says(output, "runs a kernel, and is the default", "set aside for a virtual machine", "Nothing is broken")
    assert "BROKEN" not in output and "container" not in output, output


def test_no_driver_in_each_distributions_words():
    for release, command in {
        "ID=debian": "apt install pocl-opencl-icd",
        'ID=rocky\nID_LIKE="rhel centos fedora"': "dnf install pocl",
        "ID=arch": "pacman -S pocl",
        "NAME=debian\nID=other": "install pocl, which",
    }.items():
        write("etc/os-release", release)
        diagnosis("driver", "no driver offers a device", command)


def test_opening_points_to_the_doctor():
    Path("empty").mkdir()
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(STEERING)}
    for variables in {"OCL_ICD_VENDORS": str(Path("empty").resolve())}, {"FERRY_OPENCL_LIBRARY": "./none.so"}:
        assert ferry("bench", code=1, variables={**inherited, **variables}).count("'ferry doctor'") == 1


def test_ferrys_variables():
    with_pocl()
    for name in "FERRY_DEVICE", "FERRY_MEMORY_LIMIT", "FERRY_LOG":
        diagnosis("Ferry", "nonesuch", f"unset {name}", **{name: "nonesuch"})


def test_unusable_loader():
    for library, reason in ("./none.so", "none.so"), (mock("libmock.so"), "OpenCL 1.2"), (mock("crash.so"), "crashed"):
        diagnosis("loader", reason, "unset FERRY_OPENCL_LIBRARY", FERRY_OPENCL_LIBRARY=str(library))


def test_missing_loader():
    write("lib/libOpenCL.so.1", "no library")
    write("lib/libOpenCL.so", "no library")
    diagnosis("loader", "no usable OpenCL loader", "apt install ocl-icd-libopencl1", LD_LIBRARY_PATH="root/lib")


def test_icd_file_names_a_missing_library():
    with_pocl()
    register("it's $(touch spoilt) old", "libgone.so")
    follow(diagnosis("ICD file", "names libgone.so, which is missing", "mv "))
    assert not Path("spoilt").exists()
    doctor(code=0)


def test_missing_library_of_a_known_maker():
    register("nvidia", Path("root", NVIDIA_LIBRARY).resolve())
    diagnosis("ICD file", "which is missing", "apt install nvidia-opencl-icd")
    write(".dockerenv")
    diagnosis("ICD file", "which is missing", "--gpus all")


def test_malformed_icd_files():
    file = register("a", "")
    diagnosis("ICD file", "a.icd is empty", "a.icd.off")
    register("a", f"{mock('idle.so')}\r")
    follow(diagnosis("ICD file", "carriage return", "tee"))
    assert_says(doctor(), "idle.so loads, and offers no device")
    file.chmod(0)
    diagnosis("ICD file", "a.icd cannot be read", "sudo chmod a+r", unprivileged=True)
    file.parent.chmod(0o311)
    diagnosis("ICD file", "vendors cannot be read", "sudo chmod a+rx", unprivileged=True)
    file.parent.chmod(0o755)
    file.unlink()
    os.mkfifo(file)
    diagnosis("ICD file", "Not a regular file", "a.icd.off", "--timeout=2")


def test_library_that_is_no_driver():
    register("a", write("libtext.so", "no library"))
    diagnosis("driver", "libtext.so cannot be loaded", "reinstall")
    register("a", mock("stranger.so"))
    diagnosis("driver", "is no OpenCL driver", "a.icd.off")
    register("a", mock("refuse.so"))
    diagnosis("driver", "cannot list its devices (OpenCL error -5)", "a.icd.off")


def test_driver_that_crashes():
    with_pocl()
    register("a", mock("crash.so"))
    assert_says(doctor(), "Its last output: mock: about to ?[31mfault", "as Portable Computing Language")
    follow(diagnosis("driver", "crash.so crashed (Aborted) while it was loaded", "a.icd.off"))
    doctor(code=0)


def test_driver_that_ends_the_process():
    register("a", mock("quit.so"))
    diagnosis("driver", "exited with code 0 while it was loaded", "a.icd.off")


def test_driver_that_hangs_and_chatters():
    register("a", mock("hang.so"))
    diagnosis("driver", "hang.so hung for 2 s while it listed its devices", "a.icd.off", "--timeout=2")


def test_driver_that_crashes_under_ferry():
    register("a", mock("fragile.so"))
    diagnosis("driver", "crashed (Aborted) while Ferry read their devices", "OCL_ICD_VENDORS")


def test_driver_that_cannot_describe_its_device():
    register("a", mock("terse.so"))
    diagnosis("driver", "could not describe a device: CL_INVALID_VALUE", "update or reinstall")
    assert "finds out why" not in doctor()


def test_driver_that_the_loader_leaves_out():
    file = register("a", mock("unlisted.so"))
    diagnosis("loader", "leaves it out", f"export OCL_ICD_VENDORS={file.parent}/", OCL_ICD_VENDORS=str(file.parent))
    diagnosis("loader", "unlisted.so works alone, but the loader leaves it out", "OCL_ICD_DEBUG")


def test_variables_that_choose_drivers():
    file = register("a", mock("idle.so"))
    for chosen in file.parent, file, "a.icd":
        assert_says(doctor(OCL_ICD_VENDORS=str(chosen)), "a.icd names", "idle.so loads")
    diagnosis("ICD file", "OCL_ICD_VENDORS names ./gone", "unset OCL_ICD_VENDORS", OCL_ICD_VENDORS="./gone")
    diagnosis("ICD file", "names libgone.so,", "unset OCL_ICD_FILENAMES", OCL_ICD_FILENAMES=":libgone.so:")


def test_nvidia_in_a_container_without_its_icd_file():
    write(".dockerenv")
    nodes(*NVIDIA_NODES)
    mock(NVIDIA_LIBRARY)
    follow(diagnosis("ICD file", "mounted in this container, but no ICD file names it, so its 1 device", "nvidia.icd"))
    output = doctor()  # Ferry can make nothing of the mock's device
    assert_says(output, "libnvidia-opencl.so.1 offers 1 device", "nvidia0 opens")
    assert "no ICD file names" not in output, output


def test_variable_hides_a_registered_driver():
    register("nvidia", mock(NVIDIA_LIBRARY))
    Path("empty").mkdir()
    diagnosis("ICD file", "is installed, but no ICD", "unset OCL_ICD_VENDORS", OCL_ICD_VENDORS="./empty")


def test_gpu_without_a_runtime():
    nodes("dri/renderD128", "kfd")
    card(INTEL, "i915")
    diagnosis("driver", "an Intel GPU, but no OpenCL driver", "apt install intel-opencl-icd")
    card(AMD, "amdgpu", kind="0x120000")
    diagnosis("driver", "an AMD GPU, but no OpenCL driver", "apt install mesa-opencl-icd")


def test_container_without_the_compute_capability():
    write("run/.containerenv")
    nodes(*NVIDIA_NODES)
    diagnosis("driver", "an NVIDIA GPU, but no OpenCL driver", "NVIDIA_DRIVER_CAPABILITIES=compute")


def test_container_without_the_gpu():
    write("proc/1/cgroup", "0::/kubepods/pod1\n")
    card(AMD, "amdgpu")
    diagnosis("container", "Kubernetes container was not given the host's AMD GPU", "--device /dev/kfd")


def test_gpu_without_its_module():
    card(AMD, None)
    diagnosis("GPU", "0000:01:00.0 has no kernel module", "modprobe amdgpu")
    card(NVIDIA, "nouveau")
    diagnosis("GPU", "nouveau", "NVIDIA's own driver")


def test_missing_node():
    card(NVIDIA, "nvidia")
    register("nvidia", mock(NVIDIA_LIBRARY))
    nodes("nvidiactl", "nvidia0")
    diagnosis("node", "nvidia-uvm is missing", "nvidia-modprobe -u", MOCK_DRIVER="idle")


def test_no_right_to_a_node():
    card(AMD, "amdgpu")
    register("amd", mock("libamdocl64-idle.so"))
    for name in "kfd", "dri/renderD128":
        nodes("kfd", "dri/renderD128")
        node = Path("root/dev", name)
        node.chmod(0)
        diagnosis("node", f"{name} cannot be opened (Permission denied)", "sudo chmod a+rw", unprivileged=True)
    if os.geteuid() == 0:
        os.chown(node, 0, 4321)
    node.chmod(0o060)
    diagnosis("node", "renderD128", "sudo usermod -aG", unprivileged=True)
    write(".dockerenv")
    diagnosis("node", "renderD128", f"--group-add {node.stat().st_gid}", unprivileged=True)


def test_node_with_no_driver_behind_it():
    card(INTEL, "i915")
    register("intel", mock("libigdrcl-idle.so"))
    Path("root/dev/dri/renderD128").mkdir(parents=True)
    diagnosis("node", "renderD128 cannot be opened", "dmesg")
    write("sys/class/drm/renderD128/device/vendor", AMD)
    diagnosis("node", "renderD* is missing", "modprobe i915")


def test_driver_that_does_not_offer_the_gpu():
    card(NVIDIA, "nvidia")
    nodes(*NVIDIA_NODES)
    register("nvidia", mock(NVIDIA_LIBRARY))
    diagnosis("driver", "does not offer the NVIDIA GPU", "restart", MOCK_DRIVER="idle")
    diagnosis("driver", "does not offer", "unset CUDA_VISIBLE_DEVICES", MOCK_DRIVER="idle", CUDA_VISIBLE_DEVICES="")


def test_rusticl_is_not_enabled():
    card(AMD, "amdgpu")
    nodes("dri/renderD128")
    register("rusticl", mock("libRusticlOpenCL-idle.so"))
    diagnosis("driver", "does not offer the AMD GPU", "export RUSTICL_ENABLE=radeonsi")


def test_device_that_cannot_run_a_kernel():
    with_pocl()
    for behaviour, problem in {
        "drop": "in place of 4",
        "crash": "crashed (Killed) while it ran a kernel",
        "refuse": "CL_INVALID_OPERATION",
    }.items():
        diagnosis("device", problem, "ferry selftest --device 0", **launches_that(behaviour))


def test_mistakes():
    for words in ["--root=nonesuch"], ["--timeout=soon"], ["now"]:
        ferry("doctor", *words, code=2, variables=os.environ)


run_cases(globals())
