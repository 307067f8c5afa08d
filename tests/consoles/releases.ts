/** The console releases that the tests install. The full suites run on the newest, and a short one on the oldest. */
export const RELEASES = {
  airflow: { oldest: '3.1.8', newest: '3.4.1' },
  prefect: { oldest: '3.6.23', newest: '3.9.9' },
  gitea: { newest: '1.25.5' },
};
