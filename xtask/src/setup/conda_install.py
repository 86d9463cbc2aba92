"""Installs one conda-forge package, without its dependencies. Arguments: SPEC PREFIX."""

import asyncio
import sys
from pathlib import Path

import rattler  # type: ignore[import-not-found, unused-ignore]


async def install(spec: str, prefix: Path) -> None:
    cache = prefix.with_name("cache")
    gateway = rattler.Gateway(cache_dir=cache)
    found = await gateway.query(["conda-forge"], ["noarch"], [spec], recursive=False)
    records = [record for source in found for record in source if "win" not in str(record.build)]
    if not records:
        sys.exit(f"conda-forge has no {spec}")
    newest = max(records, key=lambda record: record.build_number)
    await rattler.install([newest], prefix, cache_dir=cache, show_progress=False)


asyncio.run(install(sys.argv[1], Path(sys.argv[2])))
