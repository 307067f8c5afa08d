/**
 * What operators say, and what API documents call it. On each line, the words before `>` lead to those after it; with
 * `~` they only hint at them; with neither, each word leads to all the others.
 * `_` joins a phrase. These are words of the trade, never of one product.
 */
export const VOCABULARY = `
delete remove destroy erase drop wipe purge
kick_out take_out take_away > delete remove
get_rid clean clean_up cleanup unused dangling stale > prune purge delete clear
revoke uninstall detach unassign evict decommission > delete remove
cancel stop kill abort terminate halt interrupt
cancel stop kill abort terminate retry rerun mark ~ state status
pause suspend disable deactivate freeze
stop turn_off switch_off block ban lock > pause disable
resume unpause continue unfreeze
enable activate turn_on switch_on > enable activate resume unpause
retry rerun re_run again redo replay reprocess > retry rerun restart replay clear redeploy backfill
restart reboot bounce recycle
rollback roll_back revert undo restore go_back recover
trigger launch start kick_off execute invoke fire manually > trigger start launch execute dispatch run
create add new make register > create add
edit change modify update rename adjust > update edit patch
scale replicas resize
move migrate transfer
import > migrate upload
copy clone duplicate fork
export download backup back_up dump archive > export download backup archive
test check verify validate works working reach reachable > test check validate health
approve reject sign_off review > approve approval review decision
human human_in_the_loop > hitl approval review manual
assign grant give attach link connect join bind > assign grant attach connect binding mapping
unlock unblock locked_out release free > unlock release reset clear
silence mute snooze suppress
sync refresh reload reconcile
star favorite favourite bookmark pin
promote publish release > publish label deploy
bulk batch mass at_once
how_many number_of total > count stats
compare diff differ difference changed_between changed > compare diff changes
logs output stdout stderr tail > log
audit trail who_changed who_did activity > audit event activity history log change
history versions revisions previous older earlier past > history version revision
attempts retries retried tries > try attempt
health healthy alive heartbeat uptime down online reachable > health status ping
metrics stats statistics usage utilization cpu memory > metrics stats usage
cost spend spent price pricing bill > cost usage price metrics
disk space storage size big > disk usage size storage
error broken failure problem > error fail
failed crashed crashing stuck running pending waiting queued unhealthy degraded ~ state status
stuck blocked waiting depend > dependency
late behind delay overdue slow > late latency duration
result return produce output > output result value
code source yaml definition manifest spec > source file content definition manifest
readme says > content file
settings config configuration preferences options
theme timezone language > preferences settings
environment_variables env > variable config inspect
details describe inspect info > inspect detail
user account people person colleague someone > user member
member membership who_is_in belongs > member membership user
team group
org organization organisation tenant workspace
permission access rights privilege allowed who_can admin owner > permission role access member collaborator
who_am_i whoami myself my_account my_profile > current authenticated me user userinfo
login log_in logged_in signed_in sign_in > login auth session
sso oauth saml oidc identity_provider
token api_key credential secret
certificate cert tls ssl
invite invitation
alert notify notification alarm
whenever alert_me > automation rule trigger
send email mail > send email notification
schedule cron nightly daily weekly every_day every_night recurring > schedule cron
limit quota concurrency
run execution job build
workflow pipeline flow
ci > action workflow pipeline job build
app application
repo repository
project > repository
pr > pull
issue bug ticket
comment note annotation remark
label tag
webhook hook
folder directory
environment endpoint cluster
node host machine server instance
vm > virtual machine
db database
shell command > exec
protect prevent restrict guard > protect rule policy
rate rating score feedback thumbs
license licence
find search look_up lookup filter query
`;
