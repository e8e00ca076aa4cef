"""A PEP 517 backend that packs what `make python` builds. It needs nothing from an index."""
import base64
import hashlib
import io
import os
import re
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

OLDEST_PYTHON = (3, 10)  # Py_LIMITED_API in native/errors.h
NEEDS = ("pathshm needs make, a C compiler, Python's headers and some C libraries. On Debian: apt "
         "install make gcc libc6-dev python3-dev libmetis-dev libpng-dev libexpat1-dev "
         "libjansson-dev zlib1g-dev libzstd-dev")


def _version() -> str:
    header = Path("libpathshm/include/pathshm.h").read_text()
    return str(re.findall(r'#define PATHSHM_VERSION "(.*)"', header)[0])


def _metadata() -> bytes:
    return (f"Metadata-Version: 2.1\nName: pathshm\nVersion: {_version()}\n"
            "Summary: Shortest paths from a cache in shared memory\n"
            f"Requires-Python: >={OLDEST_PYTHON[0]}.{OLDEST_PYTHON[1]}\n"
            "Classifier: Operating System :: POSIX :: Linux\nClassifier: Typing :: Typed\n"
            "Description-Content-Type: text/markdown\n\n"
            ).encode() + Path("docs/bindings.md").read_bytes()


def _make(goal: str, build: str) -> None:
    command = ["make", "-s", f"-j{os.cpu_count() or 1}", f"BUILD={build}",
               f"PYTHON={sys.executable}", goal]
    # A make that runs pip must not pass its own settings on.
    environment = {name: value for name, value in os.environ.items()
                   if name not in ("MAKEFLAGS", "MFLAGS", "SANITIZE")}
    try:
        subprocess.run(command, check=True, env=environment)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{error}\n{NEEDS}")


def _record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: str | None = None) -> str:
    with tempfile.TemporaryDirectory() as build:
        _make("python", build)
        files = {f"pathshm/{file.name}": file.read_bytes()
                 for file in sorted(Path(build, "python/pathshm").iterdir())}
    platform = re.sub(r"[-.]", "_", sysconfig.get_platform())
    tag = f"cp{OLDEST_PYTHON[0]}{OLDEST_PYTHON[1]}-abi3-{platform}"
    about = f"pathshm-{_version()}.dist-info"
    files[f"{about}/METADATA"] = _metadata()
    files[f"{about}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: pathshm\nRoot-Is-Purelib: false\nTag: {tag}\n").encode()
    record = "".join(_record_line(*file) for file in files.items()) + f"{about}/RECORD,,\n"
    files[f"{about}/RECORD"] = record.encode()
    name = f"pathshm-{_version()}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    top = f"pathshm-{_version()}"
    name = f"{top}.tar.gz"
    about = tarfile.TarInfo(f"{top}/PKG-INFO")
    about.size = len(_metadata())
    with tempfile.TemporaryDirectory() as build:
        _make("dist", build)
        with (tarfile.open(Path(build, "dist", name)) as sources,
              tarfile.open(Path(sdist_directory, name), "w:gz") as sdist):
            for member in sources:
                if member.name != about.name:
                    sdist.addfile(member, sources.extractfile(member))
            sdist.addfile(about, io.BytesIO(_metadata()))
    return name
