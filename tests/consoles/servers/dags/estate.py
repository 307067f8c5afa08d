from datetime import datetime, timedelta

from airflow import sdk
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.providers.standard.operators.hitl import ApprovalOperator
from airflow.sdk import DAG, Asset, TaskGroup, task

with DAG("partner_sync", schedule=None):

    @task
    def pull():
        raise ConnectionError("the partner's SFTP server refused the connection")

    pull()

with DAG("slow_export", schedule=None, dagrun_timeout=timedelta(seconds=2)):

    # No such pool exists, so the task never starts and the run times out with no failed task.
    @task(pool="exports")
    def export():
        pass

    export()

with DAG("release_gate", schedule=None):
    ApprovalOperator(task_id="sign_off", subject="Release?")

with DAG("warehouse", schedule=None):
    with TaskGroup("extract") as extract:
        EmptyOperator(task_id="customers")
        EmptyOperator(task_id="orders")
    extract >> EmptyOperator(task_id="merge", outlets=[Asset("sales")])

with DAG("ledger", schedule="@daily", start_date=datetime(2025, 1, 1), catchup=True, is_paused_upon_creation=True):
    EmptyOperator(task_id="close")

for name in ["invoices", "payroll", "taxes"]:
    with DAG(name, schedule=None, tags=["finance"]):
        EmptyOperator(task_id="run")

# More than the largest page.
for number in range(110):
    with DAG(f"store_{number:03}", schedule=None, tags=["stores"]):
        EmptyOperator(task_id="run")

with DAG("scrap", schedule=None):
    EmptyOperator(task_id="run")

# Older releases have no partitions.
if hasattr(sdk, "PartitionedAtRuntime"):
    with DAG("regions", schedule=sdk.PartitionedAtRuntime()):
        EmptyOperator(task_id="run")
