"""Finding a Java that Neo4j 5.26 runs on."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from argatlas.model import StoreError

SUPPORTED = (17, 21)


def find_java() -> str:
    """The Java in `JAVA_HOME`, on the path or in a usual place, whichever fits first."""
    homes = [Path(os.environ["JAVA_HOME"])] if os.environ.get("JAVA_HOME") else []
    others = [
        *Path("/usr/lib/jvm").glob("*"),
        *Path("/Library/Java/JavaVirtualMachines").glob("*/Contents/Home"),
    ]
    paths = [*(home / "bin" for home in homes), None, *(home / "bin" for home in sorted(others))]
    for path in paths:
        java = shutil.which("java", path=path)
        if java and _major_version(java) in SUPPORTED:
            return java
    raise StoreError(
        "The local Neo4j needs Java 17 or 21: install one (`apt install openjdk-17-jre-headless`, "
        "`brew install --cask temurin@21`), point JAVA_HOME at it, or set NEO4J_URI."
    )


def _major_version(java: str) -> int | None:
    output = subprocess.run([java, "-version"], capture_output=True, text=True, check=False)
    found = re.search(r'version "(\d+)', output.stderr)
    return int(found[1]) if found else None
