"""A backend for PEP 517 and PEP 660 that packs what `make python` builds, and needs nothing from an
index. With `--config-settings build-dir=FOLDER` it keeps its objects there for the next time."""
import base64
import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

Files = dict[str, bytes]
Settings = dict[str, str] | None

SOURCE = Path("libpathshm/bindings/python/pathshm")
OLDEST_PYTHON = (3, 10)  # Py_LIMITED_API in native/errors.h
NEEDS = ("pathshm needs make, a C compiler, Python's headers and some C libraries. On Debian: apt "
         "install make gcc libc6-dev python3-dev libmetis-dev libpng-dev libexpat1-dev "
         "libjansson-dev zlib1g-dev libzstd-dev libutf8proc-dev")

# Free-threaded Python has no stable ABI, so its wheel is for one release.
if sysconfig.get_config_var("Py_GIL_DISABLED"):
    PYTHON_TAG = f"cp{sys.version_info.major}{sys.version_info.minor}"
    ABI_TAG = PYTHON_TAG + sys.abiflags
    FOLDER, SUFFIX = ABI_TAG, str(sysconfig.get_config_var("EXT_SUFFIX"))
else:
    PYTHON_TAG, ABI_TAG = f"cp{OLDEST_PYTHON[0]}{OLDEST_PYTHON[1]}", "abi3"
    FOLDER, SUFFIX = "python", ".abi3.so"


def _version() -> str:
    header = Path("libpathshm/include/pathshm.h").read_text(encoding="utf-8")
    return str(re.findall(r'#define PATHSHM_VERSION "(.*)"', header)[0])


def _metadata() -> bytes:
    return (f"Metadata-Version: 2.2\nName: pathshm\nVersion: {_version()}\n"
            "Summary: Shortest paths from a cache in shared memory\n"
            f"Requires-Python: >={OLDEST_PYTHON[0]}.{OLDEST_PYTHON[1]}\n"
            "Classifier: Operating System :: POSIX :: Linux\nClassifier: Typing :: Typed\n"
            "Description-Content-Type: text/markdown\n\n"
            ).encode() + Path("docs/bindings.md").read_bytes()


def _make(*arguments: str, folder: str = ".") -> bytes:
    # A make that runs pip must not pass its own settings on.
    environment = {name: value for name, value in os.environ.items()
                   if name not in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "SANITIZE")}
    try:
        return subprocess.run(["make", "-s", f"-j{os.cpu_count() or 1}", *arguments], cwd=folder,
                              env=environment, stdout=subprocess.PIPE, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{error}\n{NEEDS}")


def _compile(folder: str, build: str) -> Files:
    _make("python", f"BUILD={build}", f"PYTHON={sys.executable}", f"PYTHON_FOLDER={FOLDER}",
          f"PYTHON_SUFFIX={SUFFIX}", folder=folder)
    return {name: Path(folder, build, FOLDER, "pathshm", name).read_bytes()
            for name in (f"_core{SUFFIX}", f"_builder{SUFFIX}")}


def _modules(settings: Settings) -> Files:
    if settings and "build-dir" in settings:
        if re.search(r"\s", settings["build-dir"]):
            sys.exit("make can't use a build-dir with a space. Name it relative to the sources.")
        return _compile(".", settings["build-dir"])
    # make can't name a file with a space in its path, and the sources may be read-only. So it works
    # in the temporary folder, among links to them, where every path is relative.
    with tempfile.TemporaryDirectory() as folder:
        for entry in Path.cwd().iterdir():
            if entry.name != "build":
                Path(folder, entry.name).symlink_to(entry)
        return _compile(folder, "build")


def _sources() -> list[Path]:
    return sorted(file for file in SOURCE.iterdir() if file.suffix in (".py", ".pyi", ".typed"))


def _record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def _write_wheel(folder: str, contents: Files) -> str:
    platform = re.sub(r"[-.]", "_", sysconfig.get_platform())
    tag = f"{PYTHON_TAG}-{ABI_TAG}-{platform}"
    about = f"pathshm-{_version()}.dist-info"
    files = contents | {f"{about}/METADATA": _metadata()}
    files[f"{about}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: pathshm\nRoot-Is-Purelib: false\nTag: {tag}\n").encode()
    record = "".join(_record_line(*file) for file in files.items()) + f"{about}/RECORD,,\n"
    files[f"{about}/RECORD"] = record.encode()
    name = f"pathshm-{_version()}-{tag}.whl"
    with zipfile.ZipFile(Path(folder, name), "w") as wheel:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return name


def build_wheel(wheel_directory: str, config_settings: Settings = None,
                metadata_directory: str | None = None) -> str:
    files = _modules(config_settings) | {file.name: file.read_bytes() for file in _sources()}
    return _write_wheel(wheel_directory, {f"pathshm/{name}": data for name, data in files.items()})


def build_editable(wheel_directory: str, config_settings: Settings = None,
                   metadata_directory: str | None = None) -> str:
    """The wheel points at a folder of the compiled modules and of links to the Python files."""
    modules = _modules(config_settings)
    package = Path("build", f"editable-{ABI_TAG}", "pathshm").resolve()
    shutil.rmtree(package, ignore_errors=True)
    package.mkdir(parents=True)
    for name, data in modules.items():
        (package / name).write_bytes(data)
    for file in _sources():
        (package / file.name).symlink_to(file.resolve())
    return _write_wheel(wheel_directory, {"pathshm.pth": os.fsencode(package.parent) + b"\n"})


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    top = f"pathshm-{_version()}"
    name = f"{top}.tar.gz"
    about = tarfile.TarInfo(f"{top}/PKG-INFO")
    about.size = len(_metadata())
    with (tarfile.open(fileobj=io.BytesIO(_make("dist", "DIST=-"))) as sources,
          tarfile.open(Path(sdist_directory, name), "w:gz", format=tarfile.PAX_FORMAT) as sdist):
        for member in sources:
            about.mtime = member.mtime
            if member.name != about.name:
                sdist.addfile(member, sources.extractfile(member) if member.isfile() else None)
        sdist.addfile(about, io.BytesIO(_metadata()))
    return name
