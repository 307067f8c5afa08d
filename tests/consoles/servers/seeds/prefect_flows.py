"""Flows that really run, and fail in ways that the last error line does not explain."""

import subprocess
import time
from contextlib import suppress

from prefect import flow, get_run_logger, task


@task
def warm_cache():
    raise ConnectionError("the cache at 10.0.0.9 is not answering")


@task
def list_shops():
    return ["north", "south"]


@task(retries=1)
def price(shop):
    if shop == "south":
        try:
            {}["NOK"]
        except KeyError as error:
            raise RuntimeError("pricing failed") from error


@task
def total(prices):
    return len(prices)


@flow
def price_shops():
    return total.submit(price.map(list_shops())).result()


@flow(flow_run_name="nested")
def catalogue():
    warm_cache(return_state=True)
    list_shops()
    price_shops()


@flow(flow_run_name="shell")
def dump():
    done = subprocess.run(["sh", "-c", "echo 'pg_dump: error: role \"backup\" does not exist' >&2; exit 1"], capture_output=True, text=True)
    get_run_logger().info(done.stderr)
    for part in range(450):
        get_run_logger().info(f"Removed part {part}")
    done.check_returncode()


@task
def write_rows():
    raise OSError(28, "No space left on device")


@task
def drop_staging():
    raise LookupError("there is no staging table")


@flow(flow_run_name="clean-up")
def archive():
    try:
        write_rows()
    finally:
        drop_staging()


@flow(flow_run_name="slow", timeout_seconds=0.2)
def crawl():
    time.sleep(5)


@flow(flow_run_name="survived")
def digest():
    warm_cache(return_state=True)
    list_shops()
    raise ValueError("the template has no subject")


for one in [catalogue, dump, archive, crawl, digest]:
    with suppress(Exception):
        one()
