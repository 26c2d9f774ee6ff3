"""The runtime of `dry-run` against the vendors' headers and libraries, which .ci/checks/runtime.sh installs."""

import functools
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from c_types import declarations
from harness import BUILD, ROOT, run, tool, unavailable

RUNTIME = BUILD / "dryrun/liblaunchfit-runtime.so"
RELEASES = ["cuda13", "cuda12", "hip5", "hip6", "hip7"]
each_release = pytest.mark.parametrize("release", RELEASES)


def setting(name):
    return Path(os.environ.get(name) or unavailable(f"{name}, which .ci/checks/runtime.sh sets"))


def includes(release):
    if release == "cuda12":
        return [setting("CUDA_12_WHEELS") / wheel / "include" for wheel in ("cuda_runtime", "cuda_nvcc")]
    if release == "cuda13":
        return [setting("CUDA_HOME") / "include"]
    return [Path("/usr/include") if release == "hip5" else setting(f"HIP_{release[-1]}_INCLUDE")]


def library(release):
    if release == "cuda12":
        return setting("CUDA_12_WHEELS") / "cuda_runtime/lib/libcudart.so.12"
    if release == "cuda13":
        return setting("CUDA_HOME") / "lib64/libcudart.so.13"
    if release == "hip5":
        return Path(subprocess.check_output([tool("gcc"), "-print-file-name=libamdhip64.so.5"], text=True).strip())
    return setting("ROCM_6") / "lib/libamdhip64.so.6"


def compilers_calls(folder):
    """Their headers are only for C++, so the declarations are cut out."""
    text = "".join((folder / "crt" / name).read_text() for name in ("host_runtime.h", "device_functions.h"))
    found = re.findall(r'^extern (?:"C" )?([^;(){}]*\b__cuda\w+\([^;{]*\);)', text, re.M)
    kept = [call for call in found if "Reference" not in call]  # no release since CUDA 11 has these
    assert len(kept) >= 9
    return re.sub(r" *= *\w+", "", "\n".join(kept))


@functools.cache
def theirs(release, per_thread=False):
    flags = [f"-I{folder}" for folder in includes(release)] + ["-D__HIP_PLATFORM_AMD__"]
    flags += [f"-D{release.rstrip('0123456789').upper()}_API_PER_THREAD_DEFAULT_STREAM"] * per_thread
    if release.startswith("hip"):
        source = "#include <hip/hip_runtime_api.h>\n"
    else:
        source = "#include <cuda_runtime_api.h>\n" + compilers_calls(includes(release)[-1])
    return declarations(source, flags, r"(?:__)?(?:cuda|hip)\w+")


def their_functions(release):
    found = theirs(release).functions | theirs(release, per_thread=True).functions
    assert len(found) > 350
    return found


@functools.cache
def ours(wrong=("", "")):
    """A pair of texts makes a deliberate mistake."""
    sources = "".join(path.read_text() for path in sorted(ROOT.glob("dryrun/*.c")))
    calls = re.findall(r"^API\(([^,]+), (\w+),\s+(\(.*?\))\)\n\{", sources, re.M | re.S)
    text = re.sub(r"^api_error \w+\([^;]*;", "", (ROOT / "dryrun/api.h").read_text(), flags=re.M)
    text += "typedef struct lf_graph lf_graph; typedef struct memory_pool memory_pool;\n"
    text += "".join(f"{result} {name}{parameters};\n" for result, name, parameters in calls)
    assert wrong[0] in text
    return declarations(text.replace(*wrong), [], r"(?:__)?(?:cuda|hip|lf_)\w+")


@functools.cache
def exports(path):
    """Each function's address."""
    listing = subprocess.check_output([tool("nm"), "-D", "--defined-only", path], text=True)
    return {name: address for address, name in re.findall(r"^(\w+) [TW] (\w+)", listing, re.M)}


# Of these we touch only the start.
SHORTER = {"cuda_function_attributes", "cuda_pointer_attributes", "api_pool_properties"}
FORMER_NAMES = {"type": "memoryType"}


def differences(our, their, where):
    if our.kind == their.kind == "pointer_type":
        our, their = our.type, their.type
        if "subroutine_type" not in (our.kind, their.kind) and None in (our.size, their.size):
            return  # void, or a handle
        if our.kind == "integer" and their.kind == "structure_type":
            their = their.children[0].type
        yield from differences(our, their, f"*{where}")
    elif our.kind != their.kind or (our.size != their.size and not (our.name in SHORTER and our.size < their.size)):
        yield f"{where} is {our.kind} of {our.size} bytes, and should be {their.kind} of {their.size}"
    elif our.kind == "subroutine_type":
        yield from differences(our.type, their.type, f"the result of {where}")
        if len(our.children) != len(their.children):
            yield f"{where} has {len(our.children)} parameters, and should have {len(their.children)}"
        for number, (one, other) in enumerate(zip(our.children, their.children, strict=False)):
            yield from differences(one.type, other.type, f"{where}:{number}")
    elif our.kind in ("structure_type", "union_type"):
        members = their.members()
        for name, (offset, member) in our.members().items():
            place, other = members.get(name) or members.get(FORMER_NAMES.get(name), (None, None))
            if place == offset:
                yield from differences(member, other, f"{where}.{name}")
            elif other or our.kind != "union_type":
                yield f"{where}.{name} is at {offset}, and should be at {place}"


def wrong_calls(release, declared):
    addresses = exports(RUNTIME)
    servers = {addresses[name]: name for name in declared.functions if name in addresses}
    for name, function in their_functions(release).items():
        versioned = name == "__cudaRegisterFatBinary"
        server = f"lf_register_cuda_{release[-2:]}" if versioned else servers.get(addresses.get(name))
        if name not in addresses:
            yield f"{name} is not exported"
        elif server not in (None, "lf_accept_hint"):
            yield from differences(declared.functions[server], function, name)
        elif function.type.name not in ("cudaError", "hipError_t"):
            yield f"{name} returns no error, so it needs a function of its own"


@each_release
def test_each_call_is_exported_and_has_the_vendors_types(release):
    assert not list(wrong_calls(release, ours()))


@pytest.mark.parametrize(
    ("release", "right", "wrong", "complaint"),
    [
        (
            "cuda12",
            "cudaMalloc(void **pointer, size_t",
            "cudaMalloc(void **pointer, int",
            "cudaMalloc:1 is integer of 4",
        ),
        ("cuda13", "cudaGetDevice(int *", "cudaGetDevice(size_t *", "*cudaGetDevice:0 is integer of 8"),
        ("cuda13", "numRegs, ptxVersion", "ptxVersion, numRegs", "*cudaFuncGetAttributes:0.numRegs is at 32"),
        ("hip5", "cudaFree(void *pointer)", "cudaFree(void *pointer, int more)", "hipFree has 2 parameters"),
        ("hip6", "const hip_kernel_node *", "const cuda_kernel_node *", "*hipGraphAddKernelNode:4 is structure_type"),
        ("hip7", " hipApiName(", " hipOther(", "hipApiName returns no error"),
    ],
)
def test_a_mistake_would_be_found(release, right, wrong, complaint):
    assert any(found.startswith(complaint) for found in wrong_calls(release, ours((right, wrong))))


def test_the_exports_are_those_that_the_vendors_declare():
    """The headers for graphics cannot be compiled here, so any word of a header counts."""
    declared, real = set(), set()
    for release in RELEASES:
        folder = includes(release)[0]
        headers = folder.glob("hip/**/*.h" if release.startswith("hip") else "cuda_*.h")
        declared |= set(their_functions(release))
        declared |= {
            word for path in headers for word in re.findall(r"\b((?:cuda|hip)\w+)\(", path.read_text("latin1"))
        }
        real |= set(exports(library(release)))
    by_clang = {name for name in real if re.fullmatch(r"__hip(Register|Unregister)\w+", name)}
    mangled = {
        name for name in real if (found := re.match(r"_Z(\d+)(\w+)", name)) and found[2][: int(found[1])] in declared
    }
    exported = {name for name in exports(RUNTIME) if not name.startswith(("lf_", "cublas", "cusolver"))}
    assert exported - declared - by_clang - mangled == set()
    # ROCm 5 keeps its run-time compiler and the hooks of its profiler in the same library.
    foreign = {name for name in real if re.search("hiprtc|ActivityCallback$|GetCmdName", name)}
    assert ((real & declared) | by_clang | mangled) - foreign - exported == set()


# CUDA's name and HIP's, where it has one that means the same.
NUMBERS = {
    "API_FUNCTION_MAX_DYNAMIC_SMEM": ("FuncAttributeMaxDynamicSharedMemorySize", True),
    "API_FUNCTION_CARVEOUT": ("FuncAttributePreferredSharedMemoryCarveout", True),
    "API_FUNCTION_CLUSTER_MUST_BE_SET": ("FuncAttributeClusterDimMustBeSet", False),
    "API_FUNCTION_CLUSTER_WIDTH": ("FuncAttributeRequiredClusterWidth", False),
    "API_FUNCTION_NONPORTABLE_CLUSTER": ("FuncAttributeNonPortableClusterSizeAllowed", False),
    "API_FUNCTION_CLUSTER_SCHEDULING": ("FuncAttributeClusterSchedulingPolicyPreference", False),
    "API_LAUNCH_COOPERATIVE": ("LaunchAttributeCooperative", True),
    "API_LAUNCH_CLUSTER": ("LaunchAttributeClusterDimension", False),
    "API_FOUR_BYTE_BANKS": ("SharedMemBankSizeFourByte", True),
    "API_LOCATION_DEVICE": ("MemLocationTypeDevice", True),
    "API_POOL_RELEASE_THRESHOLD": ("MemPoolAttrReleaseThreshold", True),
}
ERRORS = {
    "API_SUCCESS": "cudaSuccess",
    "API_OUT_OF_MEMORY": "cudaErrorMemoryAllocation",
    "API_INVALID_PITCH": "cudaErrorInvalidPitchValue",
    "API_NO_KERNEL_IMAGE": "cudaErrorNoKernelImageForDevice",
    "API_INVALID_HANDLE": "cudaErrorInvalidResourceHandle",
    "API_ALREADY_REGISTERED": "cudaErrorHostMemoryAlreadyRegistered",
    "API_NOT_REGISTERED": "cudaErrorHostMemoryNotRegistered",
    "API_CAPTURE_UNSUPPORTED": "cudaErrorStreamCaptureUnsupported",
}


def test_our_numbers_are_the_vendors():
    for name, number in ours().numbers.items():
        error = ERRORS.get(name, "cudaError" + name.removeprefix("API_").title().replace("_", ""))
        for release in ("cuda12", "cuda13"):
            assert theirs(release).numbers["cuda" + NUMBERS[name][0] if name in NUMBERS else error] == number, name
        if name in NUMBERS and NUMBERS[name][1]:
            assert theirs("hip7").numbers["hip" + NUMBERS[name][0]] == number, name


@pytest.mark.parametrize("release", ["hip5", "hip6", "hip7"])
def test_hips_numbers_are_cudas_where_cudas_function_serves(release):
    cuda, hip = theirs("cuda13").numbers, theirs(release).numbers
    families = "FuncAttribute|FuncCache|Limit|StreamCaptureStatus|MemPool|SharedMemBank|GraphExecUpdateSuccess"
    families += "|MemoryType(Host|Device|Managed|Unregistered)" * (release != "hip5")
    both = [name[3:] for name in hip if re.match(f"hip({families})", name) and "cuda" + name[3:] in cuda]
    assert len(both) > 20
    assert [name for name in both if hip["hip" + name] != cuda["cuda" + name]] in ([], ["FuncAttributeMax"])


ASK_FOR_TEXTS = """
import ctypes, json, sys
library = ctypes.CDLL(sys.argv[1])
name, text = library[sys.argv[2] + "GetErrorName"], library[sys.argv[2] + "GetErrorString"]
name.restype = text.restype = ctypes.c_char_p
print(json.dumps([(name(number).decode(), text(number).decode()) for number in range(1101)]))
"""


# ROCm 5.2 gives the name for the text.
@pytest.mark.parametrize("release", ["cuda13", "cuda12", "hip6"])
def test_errors_have_the_real_librarys_names_and_texts(release):
    vendor = release.rstrip("0123456789")
    our, real = (
        json.loads(subprocess.check_output([sys.executable, "-c", ASK_FOR_TEXTS, path, vendor]))
        for path in (RUNTIME, library(release))
    )
    known = [number for number in range(len(our)) if our[number] != our[-1]]
    assert {number: our[number] for number in [*known, -1]} == {number: real[number] for number in [*known, -1]}
    returned = {number for name, number in ours().numbers.items() if name not in NUMBERS}
    assert returned - set(known) == {number for number in returned if real[number] == real[-1]}


# The attribute of a member, where its name is another.
ATTRIBUTES = {
    **{f"maxThreadsDim[{axis}]": f"MaxBlockDim{letter}" for axis, letter in enumerate("XYZ")},
    **{f"maxGridSize[{axis}]": f"MaxGridDim{letter}" for axis, letter in enumerate("XYZ")},
    "major": "ComputeCapabilityMajor",
    "minor": "ComputeCapabilityMinor",
    "regsPerBlock": "MaxRegistersPerBlock",
    "regsPerMultiprocessor": "MaxRegistersPerMultiprocessor",
    "sharedMemPerBlock": "MaxSharedMemoryPerBlock",
    "sharedMemPerBlockOptin": "MaxSharedMemoryPerBlockOptin",
    "sharedMemPerMultiprocessor": "MaxSharedMemoryPerMultiprocessor",
    "reservedSharedMemPerBlock": "ReservedSharedMemoryPerBlock",
    "totalConstMem": "TotalConstantMemory",
    "memoryBusWidth": "GlobalMemoryBusWidth",
    "memPitch": "MaxPitch",
    "deviceOverlap": "GpuOverlap",
}


def properties_struct(release):
    types = theirs(release).types
    return types.get("cudaDeviceProp") or types.get("hipDeviceProp_tR0600") or types["hipDeviceProp_t"]


def offset_of(release, member):
    name, _, index = member.partition("[")
    members = properties_struct(release).members()
    return members[name][0] + 4 * int(index[:-1] or 0) if name in members else None


def attribute_of(release, member):
    prefix = "hipDeviceAttribute" if release.startswith("hip") else "cudaDevAttr"
    numbers = {name.lower(): number for name, number in theirs(release).numbers.items()}
    return numbers.get((prefix + member).lower()) or numbers.get((prefix + ATTRIBUTES.get(member, member)).lower())


@each_release
def test_each_property_has_its_place_and_its_attribute(release):
    rows = re.findall(r'\{"(\S+)", +\{(.*?)\}, \{(.*?)\},', (ROOT / "dryrun/properties.c").read_text())
    assert len(rows) > 40
    for member, places, attributes in rows:
        assert int(places.split(",")[min(RELEASES.index(release), 3)]) == (offset_of(release, member) or 0), member
        number = int(attributes.split(",")[release.startswith("hip")])
        if attribute_of(release, member) is None:
            # It came with a later release, which holds it.
            assert number == 0 or (release in ("hip5", "hip6") and attribute_of("hip7", member)), member
        elif (release[:4], member) != ("cuda", "maxSharedMemoryPerMultiProcessor"):
            assert number == attribute_of(release, member), member


ASK_FOR_PROPERTIES = """
import ctypes, json, sys
library, answer, value = ctypes.CDLL(None), ctypes.create_string_buffer(b"?" * 2000), ctypes.c_int()
assert library[sys.argv[2]](answer, 0) == 0 and library[sys.argv[2]](answer, 1) == 101
attributes = [library[sys.argv[3]](ctypes.byref(value), number, 0) or value.value for number in range(130)]
open(sys.argv[1], "w").write(json.dumps([answer.raw[:-1].hex(), attributes]))
"""
# From deviceQuery and rocminfo on these cards.
H100 = {"multiProcessorCount": 132, "major": 9, "minor": 0, "warpSize": 32, "maxThreadsPerMultiProcessor": 2048}
H100 |= {"sharedMemPerBlock": 49152, "sharedMemPerMultiprocessor": 233472, "regsPerBlock": 65536}
H100 |= {"l2CacheSize": 52428800, "maxThreadsDim[2]": 64, "maxGridSize[0]": 2147483647, "maxGridSize[1]": 65535}
MI210 = {"multiProcessorCount": 104, "major": 9, "minor": 0, "warpSize": 64, "maxThreadsPerMultiProcessor": 2048}
MI210 |= {"sharedMemPerBlock": 65536, "clockRate": 1700000, "l2CacheSize": 8388608, "maxThreadsDim[2]": 1024}


@each_release
def test_a_program_reads_the_devices_figures(release, tmp_path):
    vendor = release.rstrip("0123456789")
    device, expected, gibibytes = ("H100 SXM", H100, 80) if vendor == "cuda" else ("MI210", MI210, 64)
    (call,) = [name for name in theirs(release).functions if name.startswith(f"{vendor}GetDeviceProperties")]
    asking = [sys.executable, "-c", ASK_FOR_PROPERTIES, tmp_path / "answer", call, f"{vendor}DeviceGetAttribute"]
    run("dry-run", "-d", device, "--", *asking, status=(0, 1))
    answer, attributes = json.loads((tmp_path / "answer").read_text())
    filled = bytes.fromhex(answer).rstrip(b"?")

    def read(member, size=4):
        return filled[offset_of(release, member) :][:size]

    def number(member, size=4):
        return int.from_bytes(read(member, size), "little")

    assert len(filled) == properties_struct(release).size
    assert read("name", 256).rstrip(b"\0").decode() == device
    assert 0.97 < number("totalGlobalMem", 8) / (gibibytes << 30) <= 1
    assert {member: number(member) for member in expected} == expected
    assert {member: attributes[attribute_of(release, member)] for member in expected} == expected
    clock, width = (attributes[attribute_of(release, member)] for member in ("memoryClockRate", "memoryBusWidth"))
    assert 2 * clock * width / 8e6 == pytest.approx(3352.3 if vendor == "cuda" else 1638.4, rel=1e-4)
    assert number("maxTexture1D") == number("pageableMemoryAccess") == 0
    if vendor == "hip":
        assert read("gcnArchName", 7) == b"gfx90a\0" and number("arch") & 1
