import time

import dagster as dg


@dg.op
def extract(context):
    context.log.info("Read 1,500,000 rows")
    return 300


@dg.op
def load(context, batches):
    for batch in range(40):
        context.log.info(f"Loaded batch {batch} of {batches} (5000 rows)")
    raise RuntimeError('column "discount_code" of relation "orders" does not exist')


@dg.op
def publish(loaded):
    pass


@dg.op
def render():
    pass


@dg.op
def wait_for_partner():
    time.sleep(3600)


@dg.job(executor_def=dg.in_process_executor)
def orders_etl():
    publish(load(extract()))


@dg.job(executor_def=dg.in_process_executor)
def daily_report():
    render()


@dg.job(executor_def=dg.in_process_executor)
def slow_export():
    wait_for_partner()


@dg.sensor(job=daily_report, default_status=dg.DefaultSensorStatus.RUNNING)
def new_files():
    return dg.SkipReason("No new file")


defs = dg.Definitions(
    jobs=[orders_etl, daily_report, slow_export],
    schedules=[
        dg.ScheduleDefinition(
            name="every_morning",
            job=daily_report,
            cron_schedule="0 6 * * *",
            default_status=dg.DefaultScheduleStatus.RUNNING,
        )
    ],
    sensors=[new_files],
)
