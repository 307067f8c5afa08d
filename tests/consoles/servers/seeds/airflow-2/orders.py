from datetime import datetime

from airflow.decorators import dag, task


@dag(schedule=None, start_date=datetime(2025, 1, 1), tags=["finance"])
def orders_etl():
    @task
    def load():
        for batch in range(300):
            print(f"Loaded batch {batch} (5000 rows)")
        print('ERROR: column "discount_code" of relation "orders" does not exist')
        for batch in range(300):
            print(f"Rolled back batch {batch}")
        raise RuntimeError("the loader exited with status 1")

    @task
    def publish():
        pass

    load() >> publish()


@dag(schedule="@daily", start_date=datetime(2025, 1, 1), catchup=False, is_paused_upon_creation=True, tags=["finance"])
def daily_report():
    @task
    def render():
        pass

    render()


orders_etl()
daily_report()
