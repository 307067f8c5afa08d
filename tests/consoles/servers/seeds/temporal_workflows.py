import asyncio
import sys
from datetime import timedelta

from temporalio import activity, workflow
from temporalio.client import Client, Schedule, ScheduleActionStartWorkflow, ScheduleSpec
from temporalio.common import RetryPolicy
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

ONCE = {"start_to_close_timeout": timedelta(seconds=30), "retry_policy": RetryPolicy(maximum_attempts=1)}


@activity.defn
async def extract(region: str) -> str:
    return region


@activity.defn
async def load(region: str) -> None:
    if region == "emea":
        raise RuntimeError('column "discount_code" of relation "orders" does not exist')
    if region == "apac":
        raise TimeoutError("the warehouse did not answer")


@workflow.defn
class OrdersEtl:
    @workflow.run
    async def run(self, region: str) -> None:
        await workflow.execute_activity(load, await workflow.execute_activity(extract, region, **ONCE), **ONCE)


@workflow.defn
class SlowExport:
    @workflow.run
    async def run(self) -> None:
        await asyncio.sleep(86_400)


async def seed(address: str) -> None:
    client = await Client.connect(address)
    worker = Worker(
        client,
        task_queue="orders",
        workflows=[OrdersEtl, SlowExport],
        activities=[extract, load],
        workflow_runner=UnsandboxedWorkflowRunner(),
    )
    async with worker:
        for number in range(1, 5):
            await client.start_workflow(SlowExport.run, id=f"slow-export-{number}", task_queue="orders")
        for day, region in enumerate(["amer", "emea", "apac", "emea"], 1):
            handle = await client.start_workflow(OrdersEtl.run, region, id=f"orders-{region}-{day}", task_queue="orders")
            await asyncio.gather(handle.result(), return_exceptions=True)
    action = ScheduleActionStartWorkflow(OrdersEtl.run, "amer", id="orders-yearly", task_queue="orders")
    await client.create_schedule("year-end", Schedule(action, ScheduleSpec(cron_expressions=["0 6 1 1 *"])))


asyncio.run(seed(sys.argv[1]))
