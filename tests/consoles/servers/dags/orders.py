from datetime import datetime, timedelta

from airflow.sdk import dag, get_current_context, task


@dag(schedule=None)
def orders_etl():
    @task(retries=1, retry_delay=timedelta(seconds=1))
    def load(region):
        if region != "emea":
            return
        if get_current_context()["ti"].try_number == 1:
            raise TimeoutError("the warehouse did not answer")
        for batch in range(300):
            print(f"Loaded batch {batch} (5000 rows)")
        print('ERROR: column "discount_code" of relation "orders_emea" does not exist')
        for batch in range(300):
            print(f"Rolled back batch {batch}")
        raise RuntimeError("the loader exited with status 1")

    @task
    def publish():
        pass

    load.expand(region=["amer", "emea"]) >> publish()


@dag(schedule="@daily", start_date=datetime(2025, 1, 1), catchup=False, is_paused_upon_creation=True)
def daily_report():
    @task
    def render():
        pass

    render()


orders_etl()
daily_report()
