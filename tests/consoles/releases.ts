/** The console releases that the tests install. The full suites run on the newest, and a short one on the oldest. */
export const RELEASES = {
  airflow: { oldest: '3.1.8', newest: '3.4.1' },
  prefect: { oldest: '3.6.23', newest: '3.9.9' },
  gitea: { newest: '1.25.5' },
  'airflow-2': { newest: '2.11.0' },
  dagster: { newest: '1.13.33' },
  mlflow: { newest: '3.19.0' },
  /** The command line's version, which brings the server and its UI. */
  temporal: { newest: '1.7.0' },
};
