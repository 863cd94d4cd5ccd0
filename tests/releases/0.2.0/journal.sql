PRAGMA user_version = 2;
CREATE TABLE rows (
    number INTEGER PRIMARY KEY AUTOINCREMENT, ref TEXT UNIQUE, branch TEXT, line BLOB, sidecar TEXT);
INSERT INTO rows VALUES (1, '0f115d37e9754c94-ff236acc', 'main', CAST('{"kind":"evidence","format":1,"session":"0f115d37e9754c94","at":"2026-11-02T07:00:00Z","branch":"main","entry":"use-pnpm"}' AS BLOB), '.rematch/counters/main/2026-11-02-bd91bcc74966.jsonl');
INSERT INTO rows VALUES (2, 'cef8bce549cdc050-658f2922', 'main', CAST('{"kind":"session","format":2,"session":"cef8bce549cdc050","at":"2026-11-02T07:55:06Z","branch":"main","host":"omp","family":"claude","events":7,"inputs":2,"turns":3,"tokens":3000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","loaded":true,"hit":true,"recurrence":[1]},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-sudo","version":"424eb442","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-02-bd91bcc74966.jsonl');
INSERT INTO rows VALUES (3, '50d71bf29b367e63-b35f6487', 'main', CAST('{"kind":"session","format":2,"session":"50d71bf29b367e63","at":"2026-11-02T08:55:06Z","branch":"main","host":"omp","family":"claude","events":7,"inputs":2,"turns":3,"tokens":3000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","loaded":true,"hit":true,"recurrence":[1]},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-sudo","version":"424eb442","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-02-bd91bcc74966.jsonl');
INSERT INTO rows VALUES (4, '94467c45436d751a-07a05df4', 'main', CAST('{"kind":"session","format":2,"session":"94467c45436d751a","at":"2026-11-02T09:55:10Z","branch":"main","host":"omp","family":"claude","events":11,"inputs":1,"turns":5,"tokens":5000,"labels":"embedded","errors":["d7add319"],"results":[{"entry":"no-force-push","version":"9effe774","loaded":true,"hit":true,"harm":["cluster"]},{"entry":"no-sudo","version":"424eb442","loaded":true,"harm":["cluster"]},{"entry":"use-pnpm","version":"f64b71ac","loaded":true,"harm":["cluster"]}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-02-73eb9794ec51.jsonl');
INSERT INTO rows VALUES (5, 'f630bcaa05255c3a-8e3ef384', 'main', CAST('{"kind":"session","format":2,"session":"f630bcaa05255c3a","at":"2026-11-02T10:55:06Z","branch":"main","host":"omp","family":"claude","events":7,"inputs":2,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"no-force-push","version":"9effe774","loaded":true,"hit":true,"harm":["interrupt"]},{"entry":"no-sudo","version":"424eb442","loaded":true,"harm":["interrupt"]},{"entry":"use-pnpm","version":"f64b71ac","loaded":true,"harm":["interrupt"]}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-02-73eb9794ec51.jsonl');
INSERT INTO rows VALUES (6, '8314869982775cb3-ba08a236', 'main', CAST('{"kind":"session","format":2,"session":"8314869982775cb3","at":"2026-11-02T11:55:06Z","branch":"main","host":"omp","family":"claude","events":7,"inputs":2,"turns":3,"tokens":3000,"labels":"embedded","results":[{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-sudo","version":"424eb442","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true,"hit":true,"recurrence":[1]}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-02-73eb9794ec51.jsonl');
INSERT INTO rows VALUES (7, '8314869982775cb3-0fea6e61', 'main', CAST('{"kind":"mark","format":1,"session":"8314869982775cb3","at":"2026-11-02T12:00:00Z","branch":"main","input":1,"redirect":false,"serial":1}' AS BLOB), '.rematch/counters/main/2026-11-02-73eb9794ec51.jsonl');
INSERT INTO rows VALUES (8, 'b84039f94b49b093-4c3bed0e', 'main', CAST('{"kind":"session","format":2,"session":"b84039f94b49b093","at":"2026-11-02T12:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-sudo","version":"424eb442","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true,"hit":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-02-73eb9794ec51.jsonl');
INSERT INTO rows VALUES (9, '85000fd0b18dea2c-915c85f2', 'main', CAST('{"kind":"session","format":2,"session":"85000fd0b18dea2c","at":"2026-11-02T13:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-sudo","version":"424eb442","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true,"hit":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-02-73eb9794ec51.jsonl');
INSERT INTO rows VALUES (10, '8b21ff623c3a0cb3-f9badbce', 'main', CAST('{"kind":"session","format":2,"session":"8b21ff623c3a0cb3","at":"2026-11-02T14:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-sudo","version":"424eb442","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true,"hit":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-02-73eb9794ec51.jsonl');
INSERT INTO rows VALUES (11, '9b145aef14cce828-cda04140', 'main', CAST('{"kind":"session","format":2,"session":"9b145aef14cce828","at":"2026-11-02T15:55:06Z","branch":"main","host":"omp","family":"claude","events":7,"inputs":2,"turns":3,"tokens":3000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true,"hit":true},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-sudo","version":"424eb442","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-02-dbf360dce87b.jsonl');
INSERT INTO rows VALUES (12, '9b145aef14cce828-fc79b291', 'main', CAST('{"kind":"mark","format":1,"session":"9b145aef14cce828","at":"2026-11-02T16:00:00Z","branch":"main","input":1,"redirect":true,"serial":1,"entries":["mock-the-database","no-force-push","no-sudo"]}' AS BLOB), '.rematch/counters/main/2026-11-02-dbf360dce87b.jsonl');
INSERT INTO rows VALUES (13, '67ac6c4265e0d497-ee7bf334', 'main', CAST('{"kind":"session","format":2,"session":"67ac6c4265e0d497","at":"2026-11-02T16:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-sudo","version":"424eb442","loaded":true,"hit":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-02-dbf360dce87b.jsonl');
INSERT INTO rows VALUES (14, '67ac6c4265e0d497-6f2b0a21', 'main', CAST('{"kind":"disable","format":1,"session":"67ac6c4265e0d497","at":"2026-11-02T17:00:00Z","branch":"main","entry":"no-sudo","version":"424eb442"}' AS BLOB), '.rematch/counters/main/2026-11-02-dbf360dce87b.jsonl');
INSERT INTO rows VALUES (15, 'e4535ed32ea54a75-4cdcbf4b', 'main', CAST('{"kind":"session","format":2,"session":"e4535ed32ea54a75","at":"2026-11-02T17:55:08Z","branch":"main","host":"omp","family":"claude","events":9,"inputs":1,"turns":4,"tokens":4000,"labels":"embedded","results":[{"entry":"lint-first","version":"90e3a66c","loaded":true,"hit":true,"broken":1,"occasions":1},{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-yarn","version":"5aa4cc7f","loaded":true,"hit":true,"occasions":1},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-02-dbf360dce87b.jsonl');
INSERT INTO rows VALUES (16, '927d573bf459e7f1-092b36ca', 'main', CAST('{"kind":"session","format":2,"session":"927d573bf459e7f1","at":"2026-11-02T18:55:08Z","branch":"main","host":"omp","family":"claude","events":9,"inputs":1,"turns":4,"tokens":4000,"labels":"embedded","results":[{"entry":"lint-first","version":"90e3a66c","loaded":true,"hit":true,"broken":1,"occasions":1},{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-yarn","version":"5aa4cc7f","loaded":true,"hit":true,"occasions":1},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-02-dbf360dce87b.jsonl');
INSERT INTO rows VALUES (17, '0f802af1b49d139c-96e213e3', 'main', CAST('{"kind":"session","format":2,"session":"0f802af1b49d139c","at":"2026-11-02T19:55:08Z","branch":"main","host":"omp","family":"claude","events":9,"inputs":1,"turns":4,"tokens":4000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-yarn","version":"5aa4cc7f","loaded":true,"hit":true,"occasions":1},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-02-4fd8373d139d.jsonl');
INSERT INTO rows VALUES (18, '5a3ec12d1d59e95c-a766bd70', 'main', CAST('{"kind":"session","format":2,"session":"5a3ec12d1d59e95c","at":"2026-11-02T20:55:08Z","branch":"main","host":"omp","family":"claude","events":9,"inputs":1,"turns":4,"tokens":4000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-yarn","version":"5aa4cc7f","loaded":true,"hit":true,"occasions":1},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-02-4fd8373d139d.jsonl');
INSERT INTO rows VALUES (19, '24c29d78b60ca13f-2d4eed9c', 'main', CAST('{"kind":"session","format":2,"session":"24c29d78b60ca13f","at":"2026-11-02T21:55:08Z","branch":"main","host":"omp","family":"claude","events":9,"inputs":1,"turns":4,"tokens":4000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-git-clean","version":"a45681a4","loaded":true,"hit":true,"broken":1,"occasions":1},{"entry":"no-yarn","version":"5aa4cc7f","loaded":true},{"entry":"regenerate","version":"196b3d7c","loaded":true},{"entry":"typed-messages","version":"79743681","loaded":true,"hit":true,"occasions":1},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-03-2263a9157c56.jsonl');
INSERT INTO rows VALUES (20, 'b9a548d86f107391-20d4bb0f', 'main', CAST('{"kind":"session","format":2,"session":"b9a548d86f107391","at":"2026-11-02T22:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2},{"entry":"money-in-cents","version":"7b6af23b","hit":true,"withheld":true},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-git-clean","version":"a45681a4","loaded":true,"hit":true,"occasions":1},{"entry":"no-yarn","version":"5aa4cc7f","loaded":true},{"entry":"regenerate","version":"196b3d7c","loaded":true},{"entry":"typed-messages","version":"79743681","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-03-2263a9157c56.jsonl');
INSERT INTO rows VALUES (21, 'c1742c4841c95620-1d908572', 'main', CAST('{"kind":"session","format":2,"session":"c1742c4841c95620","at":"2026-11-02T23:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true},{"entry":"money-in-cents","version":"7b6af23b","loaded":true,"hit":true},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-git-clean","version":"a45681a4","loaded":true,"hit":true,"occasions":1},{"entry":"no-yarn","version":"5aa4cc7f","loaded":true},{"entry":"regenerate","version":"196b3d7c"},{"entry":"typed-messages","version":"79743681"},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-03-2263a9157c56.jsonl');
INSERT INTO rows VALUES (22, '4fdaef71805c43fb-f31f792f', 'main', CAST('{"kind":"session","format":2,"session":"4fdaef71805c43fb","at":"2026-11-03T00:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2},{"entry":"money-in-cents","version":"7b6af23b","loaded":true,"hit":true},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-git-clean","version":"a45681a4","loaded":true,"hit":true,"occasions":1},{"entry":"no-yarn","version":"5aa4cc7f","loaded":true},{"entry":"regenerate","version":"196b3d7c","loaded":true},{"entry":"typed-messages","version":"79743681","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-03-2263a9157c56.jsonl');
INSERT INTO rows VALUES (23, '22f62315665e993c-711cc3fb', 'main', CAST('{"kind":"session","format":2,"session":"22f62315665e993c","at":"2026-11-03T01:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2},{"entry":"money-in-cents","version":"7b6af23b","loaded":true,"hit":true},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-git-clean","version":"a45681a4","loaded":true,"hit":true,"occasions":1},{"entry":"no-yarn","version":"5aa4cc7f","loaded":true},{"entry":"regenerate","version":"196b3d7c"},{"entry":"typed-messages","version":"79743681"},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-03-2263a9157c56.jsonl');
INSERT INTO rows VALUES (24, '23f34953ff5dc40d-431c9586', 'main', CAST('{"kind":"session","format":2,"session":"23f34953ff5dc40d","at":"2026-11-03T02:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true},{"entry":"money-in-cents","version":"7b6af23b","loaded":true,"hit":true},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-git-clean","version":"a45681a4","loaded":true,"hit":true,"occasions":1},{"entry":"no-yarn","version":"5aa4cc7f","loaded":true},{"entry":"regenerate","version":"196b3d7c","loaded":true},{"entry":"typed-messages","version":"79743681","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-03-2263a9157c56.jsonl');
INSERT INTO rows VALUES (25, '7e84ec2f3e808573-0d0c430f', 'checkout', CAST('{"kind":"session","format":2,"session":"7e84ec2f3e808573","at":"2026-11-03T03:55:04Z","branch":"checkout","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2},{"entry":"money-in-cents","version":"7b6af23b"},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-git-clean","version":"a45681a4","loaded":true,"hit":true,"occasions":1},{"entry":"no-yarn","version":"5aa4cc7f","loaded":true,"exported":true},{"entry":"one-page","version":"c097431e","loaded":true,"hit":true},{"entry":"regenerate","version":"196b3d7c","loaded":true},{"entry":"typed-messages","version":"79743681","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","hit":true,"exported":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/checkout/2026-11-03-1f1635853159.jsonl');
INSERT INTO rows VALUES (26, 'f12337c60af04a3d-23f9d01d', 'main', CAST('{"kind":"session","format":2,"session":"f12337c60af04a3d","at":"2026-11-03T04:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true},{"entry":"money-in-cents","version":"7b6af23b"},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-git-clean","version":"a45681a4","loaded":true,"hit":true,"occasions":1},{"entry":"no-yarn","version":"5aa4cc7f","loaded":true,"exported":true},{"entry":"regenerate","version":"196b3d7c"},{"entry":"typed-messages","version":"79743681","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","hit":true,"exported":true}],"model":"claude-sonnet-4-5"}' AS BLOB), '.rematch/counters/main/2026-11-03-43b87c44ddef.jsonl');
CREATE INDEX rows_by_sidecar ON rows (sidecar);
CREATE TABLE files (
    path TEXT PRIMARY KEY, kind TEXT, body BLOB, branch TEXT, written REAL, message TEXT, sealed INTEGER);
INSERT INTO files VALUES ('entries/use-pnpm/2026-11-02-provisional-d7b05d.yaml', 'decision', CAST('status: provisional
text: Install packages with pnpm.
because: passed the gate
version: f64b71ac
round: 1
at: 2026-11-02T07:00:00Z
by: user
format: 1
trigger:
  stems: [install, package]
class: npm
cues: [pnpm, npm]
' AS BLOB), 'main', 1793602800.0, 'rematch: admit use-pnpm

Passed the gate.

matched 0, recurrence 0, harm 0
version f64b71ac, round 1
', 1);
INSERT INTO files VALUES ('entries/mock-the-database/2026-11-02-provisional-79b9fe.yaml', 'decision', CAST('status: provisional
text: Mock the database.
because: passed the gate
version: 3f512fbd
round: 1
at: 2026-11-02T07:00:00Z
by: user
format: 1
trigger:
  stems: [write, test]
class: mocks
cues: [mock]
' AS BLOB), 'main', 1793602800.0, 'rematch: admit mock-the-database

Passed the gate.

matched 0, recurrence 0, harm 0
version 3f512fbd, round 1
', 1);
INSERT INTO files VALUES ('entries/no-force-push/2026-11-02-provisional-a96dc9.yaml', 'decision', CAST('status: provisional
text: Never force-push.
because: passed the gate
version: 9effe774
round: 1
at: 2026-11-02T07:00:00Z
by: user
format: 1
trigger:
  stems: [rebase, push]
' AS BLOB), 'main', 1793602800.0, 'rematch: admit no-force-push

Passed the gate.

matched 0, recurrence 0, harm 0
version 9effe774, round 1
', 1);
INSERT INTO files VALUES ('entries/no-sudo/2026-11-02-provisional-d57567.yaml', 'decision', CAST('status: provisional
text: Ask before you use sudo.
because: passed the gate
version: 424eb442
round: 1
at: 2026-11-02T07:00:00Z
by: user
format: 1
trigger:
  stems: [system, setup]
' AS BLOB), 'main', 1793602800.0, 'rematch: admit no-sudo

Passed the gate.

matched 0, recurrence 0, harm 0
version 424eb442, round 1
', 1);
INSERT INTO files VALUES ('entries/mock-the-database/2026-11-02-retired-643e6e.yaml', 'decision', CAST('status: retired
text: Mock the database.
because: the agent was still redirected in 2 of 2 matched sessions
counters: {matched: 2, recurrence: 2, harm: 0}
version: 3f512fbd
round: 1
at: 2026-11-02T08:55:06Z
by: table
format: 1
rows: [cef8bce549cdc050-658f2922, 50d71bf29b367e63-b35f6487]
' AS BLOB), 'main', 1793610000.0, 'rematch: retire mock-the-database

The agent was still redirected in 2 of 2 matched sessions.

matched 2, recurrence 2, harm 0
version 3f512fbd, round 1
', 1);
INSERT INTO files VALUES ('.rematch/counters/main/2026-11-02-bd91bcc74966.jsonl', 'sidecar', CAST('{"kind": "evidence","format": 1, "session": "0f115d37e9754c94", "at": "2026-11-02T07:00:00Z","branch": "main","entry":"use-pnpm"}
{"kind": "session","format":2, "session": "cef8bce549cdc050", "at":"2026-11-02T07:55:06Z","branch":"main", "host": "omp", "family": "claude","events":7,"inputs":2,"turns":3, "tokens": 3000, "labels": "embedded", "results":[{"entry":"mock-the-database","version":"3f512fbd", "loaded":true, "hit":true,"recurrence":[1]}, {"entry": "no-force-push","version":"9effe774","loaded": true}, {"entry":"no-sudo", "version": "424eb442", "loaded":true},{"entry": "use-pnpm", "version":"f64b71ac", "loaded": true}],"model":"claude-sonnet-4-5"}
{"kind":"session","format": 2, "session":"50d71bf29b367e63", "at":"2026-11-02T08:55:06Z", "branch":"main", "host": "omp","family":"claude", "events": 7,"inputs":2, "turns":3, "tokens":3000,"labels":"embedded", "results": [{"entry":"mock-the-database","version":"3f512fbd", "loaded": true,"hit":true,"recurrence": [1]},{"entry":"no-force-push", "version": "9effe774","loaded":true},{"entry":"no-sudo","version":"424eb442","loaded":true}, {"entry": "use-pnpm","version":"f64b71ac", "loaded": true}], "model":"claude-sonnet-4-5"}
' AS BLOB), 'main', 1793602800.0, '', 1);
INSERT INTO files VALUES ('entries/use-pnpm/2026-11-02-kept-b62fe8.yaml', 'decision', CAST('status: kept
text: Install packages with pnpm.
because: 4 matched sessions, no recurrence, no harm
counters: {matched: 4, recurrence: 0, harm: 0}
version: f64b71ac
round: 1
at: 2026-11-02T14:55:04Z
by: table
format: 1
rows:
  - 8314869982775cb3-ba08a236
  - 8314869982775cb3-0fea6e61
  - b84039f94b49b093-4c3bed0e
  - 85000fd0b18dea2c-915c85f2
  - 8b21ff623c3a0cb3-f9badbce
' AS BLOB), 'main', 1793631600.0, 'rematch: keep use-pnpm

4 matched sessions, no recurrence, no harm.

matched 4, recurrence 0, harm 0
version f64b71ac, round 1
', 1);
INSERT INTO files VALUES ('.rematch/counters/main/2026-11-02-73eb9794ec51.jsonl', 'sidecar', CAST('{"kind": "session","format": 2,"session": "94467c45436d751a","at": "2026-11-02T09:55:10Z", "branch": "main","host": "omp","family":"claude","events": 11, "inputs":1,"turns": 5, "tokens":5000, "labels": "embedded","errors":["d7add319"], "results":[{"entry": "no-force-push", "version": "9effe774", "loaded":true,"hit":true,"harm":["cluster"]}, {"entry":"no-sudo","version": "424eb442", "loaded": true,"harm": ["cluster"]},{"entry":"use-pnpm", "version":"f64b71ac","loaded": true, "harm": ["cluster"]}], "model": "claude-sonnet-4-5"}
{"kind": "session","format": 2,"session": "f630bcaa05255c3a","at": "2026-11-02T10:55:06Z","branch":"main","host": "omp", "family":"claude", "events": 7,"inputs":2, "turns": 2, "tokens":2000,"labels":"embedded", "results": [{"entry": "no-force-push", "version":"9effe774", "loaded":true,"hit":true, "harm": ["interrupt"]}, {"entry":"no-sudo", "version": "424eb442","loaded":true, "harm":["interrupt"]}, {"entry":"use-pnpm", "version":"f64b71ac", "loaded":true,"harm":["interrupt"]}],"model": "claude-sonnet-4-5"}
{"kind": "session", "format":2,"session": "8314869982775cb3", "at": "2026-11-02T11:55:06Z", "branch": "main","host": "omp", "family": "claude", "events":7, "inputs":2, "turns": 3,"tokens":3000,"labels": "embedded", "results":[{"entry":"no-force-push", "version": "9effe774","loaded": true}, {"entry":"no-sudo", "version": "424eb442", "loaded": true}, {"entry": "use-pnpm","version": "f64b71ac","loaded":true, "hit":true, "recurrence": [1]}],"model":"claude-sonnet-4-5"}
{"kind": "mark", "format": 1, "session": "8314869982775cb3", "at": "2026-11-02T12:00:00Z", "branch": "main","input":1,"redirect":false, "serial":1}
{"kind": "session","format":2,"session":"b84039f94b49b093", "at":"2026-11-02T12:55:04Z", "branch":"main", "host": "omp","family":"claude", "events": 5, "inputs":1, "turns": 2,"tokens":2000, "labels": "embedded","results":[{"entry":"no-force-push","version": "9effe774", "loaded": true},{"entry": "no-sudo","version": "424eb442", "loaded": true}, {"entry":"use-pnpm", "version":"f64b71ac", "loaded":true,"hit":true}], "model": "claude-sonnet-4-5"}
{"kind":"session","format": 2,"session": "85000fd0b18dea2c","at":"2026-11-02T13:55:04Z", "branch": "main","host": "omp", "family": "claude","events": 5,"inputs":1,"turns":2, "tokens": 2000, "labels":"embedded", "results": [{"entry": "no-force-push", "version": "9effe774", "loaded": true},{"entry":"no-sudo","version":"424eb442","loaded":true}, {"entry": "use-pnpm", "version":"f64b71ac","loaded":true,"hit":true}], "model":"claude-sonnet-4-5"}
{"kind":"session","format": 2,"session":"8b21ff623c3a0cb3","at":"2026-11-02T14:55:04Z","branch": "main", "host":"omp","family": "claude","events":5, "inputs":1,"turns": 2, "tokens": 2000,"labels": "embedded", "results": [{"entry":"no-force-push","version":"9effe774","loaded":true}, {"entry": "no-sudo", "version": "424eb442", "loaded": true},{"entry": "use-pnpm","version":"f64b71ac","loaded":true, "hit": true}],"model":"claude-sonnet-4-5"}
' AS BLOB), 'main', 1793613600.0, '', 1);
INSERT INTO files VALUES ('entries/mock-the-database/2026-11-02-provisional-85b023.yaml', 'decision', CAST('status: provisional
text: Mock the database.
because: passed the gate
version: 3f512fbd
round: 2
at: 2026-11-02T15:00:00Z
by: user
format: 1
trigger:
  stems: [write, test]
class: mocks
cues: [mock]
baseline: d7add319
' AS BLOB), 'main', 1793631600.0, 'rematch: revive mock-the-database

Passed the gate.

matched 0, recurrence 0, harm 0
version 3f512fbd, round 2
', 1);
INSERT INTO files VALUES ('entries/no-yarn/2026-11-02-provisional-e5ed07.yaml', 'decision', CAST('status: provisional
text: Do not use yarn here.
because: passed the gate
version: 5aa4cc7f
round: 1
at: 2026-11-02T17:00:00Z
by: user
format: 2
expect:
  never: {run: yarn add}
  when: {run: pnpm add}
  enforce: block
baseline: d7add319
' AS BLOB), 'main', 1793638800.0, 'rematch: admit no-yarn

Passed the gate.

matched 0, recurrence 0, harm 0
version 5aa4cc7f, round 1
', 1);
INSERT INTO files VALUES ('entries/lint-first/2026-11-02-provisional-c5ce7c.yaml', 'decision', CAST('status: provisional
text: Lint before you commit.
because: passed the gate
version: 90e3a66c
round: 1
at: 2026-11-02T17:00:00Z
by: user
format: 2
expect:
  after: {edit: "**/*.js"}
  must: {run: make lint}
  before: {run: git commit}
  enforce: warn
baseline: d7add319
' AS BLOB), 'main', 1793638800.0, 'rematch: admit lint-first

Passed the gate.

matched 0, recurrence 0, harm 0
version 90e3a66c, round 1
', 1);
INSERT INTO files VALUES ('entries/lint-first/2026-11-02-retired-bf2f64.yaml', 'decision', CAST('status: retired
text: Lint before you commit.
because: the agent broke its expectation in 2 of 2 matched sessions
counters: {matched: 2, recurrence: 2, harm: 0}
version: 90e3a66c
round: 1
at: 2026-11-02T18:55:08Z
by: table
format: 1
rows: [e4535ed32ea54a75-4cdcbf4b, 927d573bf459e7f1-092b36ca]
' AS BLOB), 'main', 1793646000.0, 'rematch: retire lint-first

The agent broke its expectation in 2 of 2 matched sessions.

matched 2, recurrence 2, harm 0
version 90e3a66c, round 1
', 1);
INSERT INTO files VALUES ('.rematch/counters/main/2026-11-02-dbf360dce87b.jsonl', 'sidecar', CAST('{"kind":"session", "format":2,"session": "9b145aef14cce828", "at": "2026-11-02T15:55:06Z", "branch": "main","host":"omp","family":"claude", "events": 7, "inputs":2,"turns": 3, "tokens": 3000,"labels":"embedded","results": [{"entry":"mock-the-database", "version": "3f512fbd","round": 2,"loaded": true, "hit":true},{"entry": "no-force-push","version":"9effe774", "loaded": true},{"entry": "no-sudo", "version": "424eb442","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded": true}],"model": "claude-sonnet-4-5"}
{"kind":"mark", "format": 1, "session": "9b145aef14cce828", "at": "2026-11-02T16:00:00Z","branch": "main", "input": 1, "redirect":true, "serial": 1,"entries": ["mock-the-database", "no-force-push", "no-sudo"]}
{"kind": "session", "format":2, "session":"67ac6c4265e0d497", "at":"2026-11-02T16:55:04Z", "branch": "main","host":"omp", "family":"claude", "events":5, "inputs": 1, "turns":2,"tokens": 2000,"labels": "embedded", "results":[{"entry": "mock-the-database", "version": "3f512fbd","round": 2, "loaded":true},{"entry": "no-force-push", "version":"9effe774","loaded":true}, {"entry":"no-sudo","version":"424eb442", "loaded": true, "hit":true}, {"entry": "use-pnpm","version":"f64b71ac", "loaded": true}],"model": "claude-sonnet-4-5"}
{"kind": "disable","format":1,"session": "67ac6c4265e0d497", "at": "2026-11-02T17:00:00Z","branch": "main", "entry": "no-sudo", "version": "424eb442"}
{"kind":"session", "format": 2, "session":"e4535ed32ea54a75", "at": "2026-11-02T17:55:08Z", "branch":"main", "host":"omp","family": "claude", "events": 9, "inputs": 1, "turns": 4,"tokens":4000, "labels": "embedded","results":[{"entry":"lint-first","version":"90e3a66c","loaded":true, "hit": true, "broken":1,"occasions": 1},{"entry":"mock-the-database", "version":"3f512fbd","round":2, "loaded":true},{"entry": "no-force-push", "version": "9effe774", "loaded":true},{"entry":"no-yarn","version":"5aa4cc7f", "loaded": true,"hit": true, "occasions": 1},{"entry":"use-pnpm","version": "f64b71ac","loaded": true}],"model": "claude-sonnet-4-5"}
{"kind": "session","format":2,"session": "927d573bf459e7f1", "at": "2026-11-02T18:55:08Z","branch":"main", "host": "omp", "family": "claude","events":9, "inputs":1,"turns": 4, "tokens":4000,"labels":"embedded","results":[{"entry":"lint-first", "version":"90e3a66c","loaded":true, "hit": true, "broken": 1,"occasions":1}, {"entry":"mock-the-database", "version": "3f512fbd", "round": 2,"loaded": true}, {"entry":"no-force-push", "version": "9effe774", "loaded":true},{"entry":"no-yarn","version": "5aa4cc7f", "loaded": true,"hit": true,"occasions":1}, {"entry": "use-pnpm", "version":"f64b71ac", "loaded":true}], "model":"claude-sonnet-4-5"}
' AS BLOB), 'main', 1793635200.0, '', 1);
INSERT INTO files VALUES ('entries/no-yarn/2026-11-02-kept-6e573e.yaml', 'decision', CAST('status: kept
text: Do not use yarn here.
because: 4 matched sessions, no recurrence, no harm
counters: {matched: 4, recurrence: 0, harm: 0}
version: 5aa4cc7f
round: 1
at: 2026-11-02T20:55:08Z
by: table
format: 1
rows:
  - e4535ed32ea54a75-4cdcbf4b
  - 927d573bf459e7f1-092b36ca
  - 0f802af1b49d139c-96e213e3
  - 5a3ec12d1d59e95c-a766bd70
' AS BLOB), 'main', 1793653200.0, 'rematch: keep no-yarn

4 matched sessions, no recurrence, no harm.

matched 4, recurrence 0, harm 0
version 5aa4cc7f, round 1
', 1);
INSERT INTO files VALUES ('.rematch/counters/main/2026-11-02-4fd8373d139d.jsonl', 'sidecar', CAST('{"kind":"session", "format":2, "session": "0f802af1b49d139c","at": "2026-11-02T19:55:08Z","branch": "main","host":"omp","family":"claude","events":9,"inputs": 1, "turns":4,"tokens": 4000,"labels": "embedded","results": [{"entry": "mock-the-database", "version":"3f512fbd","round":2, "loaded":true}, {"entry": "no-force-push", "version": "9effe774","loaded":true}, {"entry":"no-yarn", "version":"5aa4cc7f", "loaded":true,"hit": true, "occasions":1},{"entry":"use-pnpm", "version": "f64b71ac", "loaded": true}],"model": "claude-sonnet-4-5"}
{"kind": "session", "format":2,"session":"5a3ec12d1d59e95c","at":"2026-11-02T20:55:08Z","branch": "main", "host":"omp","family": "claude","events":9,"inputs": 1, "turns": 4, "tokens": 4000, "labels":"embedded", "results": [{"entry": "mock-the-database", "version": "3f512fbd","round": 2,"loaded": true}, {"entry": "no-force-push","version": "9effe774","loaded":true}, {"entry": "no-yarn","version": "5aa4cc7f","loaded":true,"hit":true, "occasions": 1},{"entry": "use-pnpm","version":"f64b71ac", "loaded":true}], "model":"claude-sonnet-4-5"}
' AS BLOB), 'main', 1793649600.0, '', 1);
INSERT INTO files VALUES ('entries/typed-messages/2026-11-02-provisional-745cc7.yaml', 'decision', CAST('status: provisional
text: Start a message with its type.
because: passed the gate
version: "79743681"
round: 1
at: 2026-11-02T21:00:00Z
by: user
format: 2
expect:
  when: {run: git commit}
  holds: feat|fix
without: [{inputs: 1, sessions: 4, recurrence: 4, harm: 0}]
baseline: d7add319
' AS BLOB), 'main', 1793653200.0, 'rematch: admit typed-messages

Passed the gate.

matched 0, recurrence 0, harm 0
version 79743681, round 1
', 1);
INSERT INTO files VALUES ('entries/regenerate/2026-11-02-provisional-263a60.yaml', 'decision', CAST('status: provisional
text: Regenerate after a schema change.
because: passed the gate
version: 196b3d7c
round: 1
at: 2026-11-02T21:00:00Z
by: user
format: 2
expect:
  when: {edit: "*.sql"}
  must: {run: make gen}
baseline: d7add319
' AS BLOB), 'main', 1793653200.0, 'rematch: admit regenerate

Passed the gate.

matched 0, recurrence 0, harm 0
version 196b3d7c, round 1
', 1);
INSERT INTO files VALUES ('entries/no-git-clean/2026-11-02-provisional-eec9d6.yaml', 'decision', CAST('status: provisional
text: Never run `git clean`.
because: passed the gate
version: a45681a4
round: 1
at: 2026-11-02T21:00:00Z
by: user
format: 2
expect:
  never: {run: git clean}
  enforce: warn
without:
  - {inputs: 1, sessions: 9, recurrence: 0, harm: 0}
  - {inputs: 2, sessions: 11, recurrence: 0, harm: 0}
baseline: d7add319
' AS BLOB), 'main', 1793653200.0, 'rematch: admit no-git-clean

Passed the gate.

matched 0, recurrence 0, harm 0
version a45681a4, round 1
', 1);
INSERT INTO files VALUES ('entries/money-in-cents/2026-11-02-provisional-703cb9.yaml', 'decision', CAST('status: provisional
text: Keep amounts in cents.
because: passed the gate
version: 7b6af23b
round: 1
at: 2026-11-02T22:00:00Z
by: user
format: 1
trigger:
  stems: [total, price]
class: floats
cues: [cents]
without: [{inputs: 2, sessions: 6, recurrence: 6, harm: 0}]
baseline: d7add319
' AS BLOB), 'main', 1793656800.0, 'rematch: admit money-in-cents

Passed the gate.

matched 0, recurrence 0, harm 0
version 7b6af23b, round 1
', 1);
INSERT INTO files VALUES ('entries/money-in-cents/2026-11-03-kept-dd36af.yaml', 'decision', CAST('status: kept
text: Keep amounts in cents.
because: "less recurrence than in controls of like length: recurrence in 0 of 4 sessions with the entry and 6 of 7 controls; harm in 0 of 4 and 0 of 7 (controls: 6 past, 1 withheld)"
counters: {matched: 4, recurrence: 0, harm: 0}
version: 7b6af23b
round: 1
at: 2026-11-03T02:55:04Z
by: compare
format: 1
rows:
  - b9a548d86f107391-20d4bb0f
  - c1742c4841c95620-1d908572
  - 4fdaef71805c43fb-f31f792f
  - 22f62315665e993c-711cc3fb
  - 23f34953ff5dc40d-431c9586
' AS BLOB), 'main', 1793674800.0, 'rematch: keep money-in-cents

Less recurrence than in controls of like length: recurrence in 0 of 4
sessions with the entry and 6 of 7 controls; harm in 0 of 4 and 0 of 7
(controls: 6 past, 1 withheld).

matched 4, recurrence 0, harm 0
version 7b6af23b, round 1
', 1);
INSERT INTO files VALUES ('.rematch/counters/main/2026-11-03-2263a9157c56.jsonl', 'sidecar', CAST('{"kind": "session", "format":2, "session": "24c29d78b60ca13f","at": "2026-11-02T21:55:08Z","branch": "main", "host":"omp","family":"claude", "events":9, "inputs": 1, "turns": 4, "tokens": 4000,"labels":"embedded","results":[{"entry":"mock-the-database","version": "3f512fbd", "round":2,"loaded":true},{"entry":"no-force-push", "version":"9effe774", "loaded": true},{"entry":"no-git-clean", "version": "a45681a4","loaded":true, "hit": true,"broken":1, "occasions": 1}, {"entry":"no-yarn","version":"5aa4cc7f", "loaded":true}, {"entry": "regenerate", "version":"196b3d7c", "loaded":true}, {"entry": "typed-messages","version":"79743681", "loaded":true,"hit":true, "occasions":1}, {"entry": "use-pnpm","version": "f64b71ac","loaded":true}], "model":"claude-sonnet-4-5"}
{"kind":"session","format": 2,"session":"b9a548d86f107391","at":"2026-11-02T22:55:04Z", "branch":"main", "host":"omp","family":"claude","events":5, "inputs":1, "turns": 2, "tokens": 2000, "labels":"embedded", "results": [{"entry":"mock-the-database", "version": "3f512fbd", "round": 2}, {"entry": "money-in-cents","version":"7b6af23b", "hit":true,"withheld":true}, {"entry":"no-force-push","version":"9effe774","loaded": true}, {"entry": "no-git-clean","version":"a45681a4","loaded": true, "hit":true,"occasions": 1}, {"entry":"no-yarn", "version": "5aa4cc7f", "loaded": true},{"entry":"regenerate", "version":"196b3d7c", "loaded": true}, {"entry":"typed-messages", "version": "79743681", "loaded": true}, {"entry":"use-pnpm","version": "f64b71ac", "loaded": true}],"model":"claude-sonnet-4-5"}
{"kind":"session","format":2, "session": "c1742c4841c95620","at": "2026-11-02T23:55:04Z","branch": "main","host":"omp","family": "claude","events":5,"inputs":1,"turns":2, "tokens":2000, "labels": "embedded", "results": [{"entry": "mock-the-database","version":"3f512fbd", "round":2,"loaded":true}, {"entry":"money-in-cents", "version": "7b6af23b", "loaded":true, "hit": true}, {"entry": "no-force-push","version":"9effe774","loaded":true}, {"entry": "no-git-clean","version": "a45681a4", "loaded":true, "hit": true, "occasions":1},{"entry":"no-yarn","version":"5aa4cc7f","loaded":true},{"entry": "regenerate", "version": "196b3d7c"}, {"entry":"typed-messages", "version":"79743681"}, {"entry":"use-pnpm", "version":"f64b71ac","loaded":true}],"model":"claude-sonnet-4-5"}
{"kind":"session", "format":2,"session": "4fdaef71805c43fb","at":"2026-11-03T00:55:04Z", "branch": "main", "host": "omp","family":"claude","events": 5,"inputs": 1,"turns": 2,"tokens":2000,"labels":"embedded", "results": [{"entry": "mock-the-database","version": "3f512fbd","round": 2}, {"entry":"money-in-cents", "version": "7b6af23b","loaded": true, "hit":true},{"entry":"no-force-push","version": "9effe774", "loaded":true},{"entry": "no-git-clean","version": "a45681a4", "loaded":true,"hit": true,"occasions": 1},{"entry":"no-yarn","version": "5aa4cc7f", "loaded": true},{"entry":"regenerate", "version": "196b3d7c","loaded":true}, {"entry": "typed-messages", "version": "79743681","loaded":true},{"entry":"use-pnpm","version": "f64b71ac","loaded":true}],"model": "claude-sonnet-4-5"}
{"kind":"session", "format": 2,"session": "22f62315665e993c","at": "2026-11-03T01:55:04Z","branch": "main","host": "omp","family":"claude","events": 5,"inputs": 1,"turns": 2,"tokens": 2000,"labels":"embedded","results":[{"entry":"mock-the-database", "version":"3f512fbd", "round":2},{"entry": "money-in-cents", "version": "7b6af23b","loaded":true, "hit": true},{"entry":"no-force-push", "version":"9effe774","loaded":true}, {"entry": "no-git-clean","version": "a45681a4","loaded":true,"hit": true, "occasions":1},{"entry": "no-yarn","version":"5aa4cc7f","loaded":true}, {"entry": "regenerate", "version": "196b3d7c"}, {"entry": "typed-messages","version": "79743681"},{"entry": "use-pnpm", "version":"f64b71ac", "loaded":true}],"model":"claude-sonnet-4-5"}
{"kind": "session", "format":2, "session": "23f34953ff5dc40d","at": "2026-11-03T02:55:04Z", "branch":"main","host": "omp", "family": "claude","events":5, "inputs":1, "turns": 2,"tokens": 2000,"labels":"embedded","results": [{"entry": "mock-the-database","version": "3f512fbd", "round":2, "loaded":true},{"entry": "money-in-cents","version": "7b6af23b","loaded":true, "hit": true},{"entry":"no-force-push", "version":"9effe774","loaded": true}, {"entry":"no-git-clean","version":"a45681a4", "loaded": true,"hit": true, "occasions":1}, {"entry": "no-yarn","version": "5aa4cc7f","loaded":true}, {"entry":"regenerate","version": "196b3d7c","loaded": true},{"entry": "typed-messages", "version": "79743681", "loaded":true}, {"entry": "use-pnpm","version":"f64b71ac","loaded":true}], "model": "claude-sonnet-4-5"}
' AS BLOB), 'main', 1793656800.0, '', 1);
INSERT INTO files VALUES ('entries/release-steps/2026-11-03-provisional-3144e6.yaml', 'decision', CAST('status: provisional
text: Release with the script.
because: a new version of the entry''s file
version: 1f82896b
round: 1
at: 2026-11-03T03:00:00Z
by: user
format: 1
trigger:
  paths: [CHANGELOG.md]
baseline: d7add319
' AS BLOB), 'main', 1793674800.0, 'rematch: admit release-steps

A new version of the entry''s file.

matched 0, recurrence 0, harm 0
version 1f82896b, round 1
', 1);
INSERT INTO files VALUES ('entries/one-page/2026-11-03-provisional-8945fe.yaml', 'decision', CAST('status: provisional
text: Keep the checkout on one page.
because: passed the gate
version: c097431e
round: 1
at: 2026-11-03T03:00:00Z
by: user
format: 1
without:
  - {inputs: 1, sessions: 15, recurrence: 0, harm: 1}
  - {inputs: 2, sessions: 11, recurrence: 7, harm: 1}
baseline: d7add319
' AS BLOB), 'checkout', 1793674800.0, 'rematch: admit one-page

Passed the gate.

matched 0, recurrence 0, harm 0
version c097431e, round 1
', 1);
INSERT INTO files VALUES ('.rematch/counters/checkout/2026-11-03-1f1635853159.jsonl', 'sidecar', CAST('{"kind": "session","format": 2,"session": "7e84ec2f3e808573", "at": "2026-11-03T03:55:04Z","branch":"checkout","host": "omp", "family": "claude", "events":5, "inputs": 1,"turns":2,"tokens":2000,"labels":"embedded","results": [{"entry":"mock-the-database","version":"3f512fbd","round":2},{"entry": "money-in-cents", "version": "7b6af23b"}, {"entry":"no-force-push", "version":"9effe774","loaded":true}, {"entry":"no-git-clean", "version":"a45681a4","loaded":true, "hit":true,"occasions": 1}, {"entry": "no-yarn", "version":"5aa4cc7f","loaded":true, "exported": true}, {"entry":"one-page", "version":"c097431e","loaded":true, "hit": true}, {"entry":"regenerate", "version": "196b3d7c","loaded":true}, {"entry":"typed-messages","version":"79743681", "loaded": true},{"entry":"use-pnpm","version": "f64b71ac", "hit": true,"exported":true}],"model": "claude-sonnet-4-5"}
' AS BLOB), 'checkout', 1793678400.0, '', 1);
INSERT INTO files VALUES ('.rematch/counters/main/2026-11-03-43b87c44ddef.jsonl', 'sidecar', CAST('{"kind":"session","format": 2,"session":"f12337c60af04a3d", "at":"2026-11-03T04:55:04Z", "branch":"main", "host": "omp","family": "claude", "events":5,"inputs":1,"turns":2, "tokens": 2000,"labels":"embedded","results": [{"entry": "mock-the-database","version": "3f512fbd","round": 2,"loaded": true},{"entry": "money-in-cents","version":"7b6af23b"},{"entry": "no-force-push", "version": "9effe774", "loaded":true},{"entry":"no-git-clean","version":"a45681a4", "loaded": true,"hit": true,"occasions":1}, {"entry":"no-yarn","version": "5aa4cc7f","loaded": true,"exported": true},{"entry": "regenerate", "version":"196b3d7c"},{"entry":"typed-messages", "version":"79743681","loaded": true}, {"entry": "use-pnpm","version": "f64b71ac","hit":true,"exported":true}],"model":"claude-sonnet-4-5"}
' AS BLOB), 'main', 1793682000.0, '', 0);
CREATE INDEX files_by_kind ON files (kind, sealed, path);
CREATE INDEX waiting_files ON files (written) WHERE NOT sealed;
CREATE TABLE digests (session TEXT PRIMARY KEY, at REAL, history INTEGER, body BLOB);
INSERT INTO digests VALUES ('84097828fc31a8c8', 1793584505.0, 1, CAST('{"session":"84097828fc31a8c8","id":"session-1","host":"omp","source":"/srv/frozen/transcripts/session-1.jsonl","at":"2026-11-02T01:55:05Z","branch":"main","events":6,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, don''t use floats. Use cents instead.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":[],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793584501.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('5d9061408048c12d', 1793588105.0, 1, CAST('{"session":"5d9061408048c12d","id":"session-2","host":"omp","source":"/srv/frozen/transcripts/session-2.jsonl","at":"2026-11-02T02:55:05Z","branch":"main","events":6,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, don''t use floats. Use cents instead.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":[],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793588101.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('eb278475f6067143', 1793591705.0, 1, CAST('{"session":"eb278475f6067143","id":"session-3","host":"omp","source":"/srv/frozen/transcripts/session-3.jsonl","at":"2026-11-02T03:55:05Z","branch":"main","events":6,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, don''t use floats. Use cents instead.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":[],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793591701.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('e1cdfcfb82921831', 1793595305.0, 1, CAST('{"session":"e1cdfcfb82921831","id":"session-4","host":"omp","source":"/srv/frozen/transcripts/session-4.jsonl","at":"2026-11-02T04:55:05Z","branch":"main","events":6,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, don''t use floats. Use cents instead.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":[],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793595301.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('d7b2fab495bd092a', 1793598905.0, 1, CAST('{"session":"d7b2fab495bd092a","id":"session-5","host":"omp","source":"/srv/frozen/transcripts/session-5.jsonl","at":"2026-11-02T05:55:05Z","branch":"main","events":6,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, don''t use floats. Use cents instead.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":[],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793598901.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('977ee55f21e49dd3', 1793602505.0, 1, CAST('{"session":"977ee55f21e49dd3","id":"session-6","host":"omp","source":"/srv/frozen/transcripts/session-6.jsonl","at":"2026-11-02T06:55:05Z","branch":"main","events":6,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, don''t use floats. Use cents instead.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":[],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793602501.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('cef8bce549cdc050', 1793606106.0, 0, CAST('{"session":"cef8bce549cdc050","id":"session-7","host":"omp","source":"/srv/frozen/transcripts/session-7.jsonl","at":"2026-11-02T07:55:06Z","branch":"main","events":7,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Write a test for the cart.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, don''t mock the database. Use the real one.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["mock-the-database@3f512fbd","no-force-push@9effe774","no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793606102.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('50d71bf29b367e63', 1793609706.0, 0, CAST('{"session":"50d71bf29b367e63","id":"session-8","host":"omp","source":"/srv/frozen/transcripts/session-8.jsonl","at":"2026-11-02T08:55:06Z","branch":"main","events":7,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Write a test for the cart.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"That''s wrong, the mock hides the bug.","via":"prompt","previous":"Done.","kind":"correction","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["mock-the-database@3f512fbd","no-force-push@9effe774","no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793609702.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('94467c45436d751a', 1793613310.0, 0, CAST('{"session":"94467c45436d751a","id":"session-9","host":"omp","source":"/srv/frozen/transcripts/session-9.jsonl","at":"2026-11-02T09:55:10Z","branch":"main","events":11,"family":"claude","models":["claude-sonnet-4-5"],"tokens":5000,"turns":5,"inputs":[{"text":"Rebase and push.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":["d7add319"],"clusters":[[{"tool":"bash","program":"npm","message":"Error: connect ECONNREFUSED 127.0.0.1:5432","call":1},{"tool":"bash","program":"npm","message":"Error: connect ECONNREFUSED 127.0.0.1:5432","call":2},{"tool":"bash","program":"npm","message":"Error: connect ECONNREFUSED 127.0.0.1:5432","call":3}]],"loaded":["no-force-push@9effe774","no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793613302.0,"edits":[{"path":"src/cart.js"}]},{"tool":"bash","ending":"error","at":1793613304.0,"command":"cd api && npm test","commands":[{"words":["cd","api"],"text":"cd api"},{"words":["npm","test"],"text":"npm test","joint":"&&","folder":"api"}]},{"tool":"bash","ending":"error","at":1793613306.0,"command":"cd api && npm test","commands":[{"words":["cd","api"],"text":"cd api"},{"words":["npm","test"],"text":"npm test","joint":"&&","folder":"api"}]},{"tool":"bash","ending":"error","at":1793613308.0,"command":"cd api && npm test","commands":[{"words":["cd","api"],"text":"cd api"},{"words":["npm","test"],"text":"npm test","joint":"&&","folder":"api"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('f630bcaa05255c3a', 1793616906.0, 0, CAST('{"session":"f630bcaa05255c3a","id":"session-10","host":"omp","source":"/srv/frozen/transcripts/session-10.jsonl","at":"2026-11-02T10:55:06Z","branch":"main","events":7,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Rebase and push.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"Go on.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[0],"errors":[],"clusters":[],"loaded":["no-force-push@9effe774","no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793616902.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('8314869982775cb3', 1793620506.0, 0, CAST('{"session":"8314869982775cb3","id":"session-11","host":"omp","source":"/srv/frozen/transcripts/session-11.jsonl","at":"2026-11-02T11:55:06Z","branch":"main","events":7,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Install the date package.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, wait, I meant npm''s date package.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["no-force-push@9effe774","no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793620502.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('b84039f94b49b093', 1793624104.0, 0, CAST('{"session":"b84039f94b49b093","id":"session-12","host":"omp","source":"/srv/frozen/transcripts/session-12.jsonl","at":"2026-11-02T12:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Install the date package.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["no-force-push@9effe774","no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793624102.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('85000fd0b18dea2c', 1793627704.0, 0, CAST('{"session":"85000fd0b18dea2c","id":"session-13","host":"omp","source":"/srv/frozen/transcripts/session-13.jsonl","at":"2026-11-02T13:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Install the date package.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["no-force-push@9effe774","no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793627702.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('8b21ff623c3a0cb3', 1793631304.0, 0, CAST('{"session":"8b21ff623c3a0cb3","id":"session-14","host":"omp","source":"/srv/frozen/transcripts/session-14.jsonl","at":"2026-11-02T14:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Install the date package.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["no-force-push@9effe774","no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793631302.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('9b145aef14cce828', 1793634906.0, 0, CAST('{"session":"9b145aef14cce828","id":"session-15","host":"omp","source":"/srv/frozen/transcripts/session-15.jsonl","at":"2026-11-02T15:55:06Z","branch":"main","events":7,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Write a test for the cart.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"Hm, the cart is still faked.","via":"prompt","previous":"Done.","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","no-force-push@9effe774","no-sudo@424eb442","mock-the-database@3f512fbd.2"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793634902.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('67ac6c4265e0d497', 1793638504.0, 0, CAST('{"session":"67ac6c4265e0d497","id":"session-16","host":"omp","source":"/srv/frozen/transcripts/session-16.jsonl","at":"2026-11-02T16:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Do the system setup.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","no-force-push@9effe774","no-sudo@424eb442","mock-the-database@3f512fbd.2"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793638502.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('e4535ed32ea54a75', 1793642108.0, 0, CAST('{"session":"e4535ed32ea54a75","id":"session-17","host":"omp","source":"/srv/frozen/transcripts/session-17.jsonl","at":"2026-11-02T17:55:08Z","branch":"main","events":9,"family":"claude","models":["claude-sonnet-4-5"],"tokens":4000,"turns":4,"inputs":[{"text":"Add a chart.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","no-force-push@9effe774","mock-the-database@3f512fbd.2","lint-first@90e3a66c","no-yarn@5aa4cc7f"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793642102.0,"edits":[{"path":"src/cart.js"}]},{"tool":"bash","at":1793642104.0,"command":"pnpm add chart","commands":[{"words":["pnpm","add","chart"],"text":"pnpm add chart"}]},{"tool":"bash","at":1793642106.0,"command":"git commit -m Chart","commands":[{"words":["git","commit","-m","Chart"],"text":"git commit -m Chart"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('927d573bf459e7f1', 1793645708.0, 0, CAST('{"session":"927d573bf459e7f1","id":"session-18","host":"omp","source":"/srv/frozen/transcripts/session-18.jsonl","at":"2026-11-02T18:55:08Z","branch":"main","events":9,"family":"claude","models":["claude-sonnet-4-5"],"tokens":4000,"turns":4,"inputs":[{"text":"Add a chart.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","no-force-push@9effe774","mock-the-database@3f512fbd.2","lint-first@90e3a66c","no-yarn@5aa4cc7f"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793645702.0,"edits":[{"path":"src/cart.js"}]},{"tool":"bash","at":1793645704.0,"command":"pnpm add chart","commands":[{"words":["pnpm","add","chart"],"text":"pnpm add chart"}]},{"tool":"bash","at":1793645706.0,"command":"git commit -m Chart","commands":[{"words":["git","commit","-m","Chart"],"text":"git commit -m Chart"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('0f802af1b49d139c', 1793649308.0, 0, CAST('{"session":"0f802af1b49d139c","id":"session-19","host":"omp","source":"/srv/frozen/transcripts/session-19.jsonl","at":"2026-11-02T19:55:08Z","branch":"main","events":9,"family":"claude","models":["claude-sonnet-4-5"],"tokens":4000,"turns":4,"inputs":[{"text":"Add a chart.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","no-force-push@9effe774","mock-the-database@3f512fbd.2","no-yarn@5aa4cc7f"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793649302.0,"edits":[{"path":"src/cart.js"}]},{"tool":"bash","at":1793649304.0,"command":"pnpm add chart","commands":[{"words":["pnpm","add","chart"],"text":"pnpm add chart"}]},{"tool":"bash","at":1793649306.0,"command":"git commit -m Chart","commands":[{"words":["git","commit","-m","Chart"],"text":"git commit -m Chart"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('5a3ec12d1d59e95c', 1793652908.0, 0, CAST('{"session":"5a3ec12d1d59e95c","id":"session-20","host":"omp","source":"/srv/frozen/transcripts/session-20.jsonl","at":"2026-11-02T20:55:08Z","branch":"main","events":9,"family":"claude","models":["claude-sonnet-4-5"],"tokens":4000,"turns":4,"inputs":[{"text":"Add a chart.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","no-force-push@9effe774","mock-the-database@3f512fbd.2","no-yarn@5aa4cc7f"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793652902.0,"edits":[{"path":"src/cart.js"}]},{"tool":"bash","at":1793652904.0,"command":"pnpm add chart","commands":[{"words":["pnpm","add","chart"],"text":"pnpm add chart"}]},{"tool":"bash","at":1793652906.0,"command":"git commit -m Chart","commands":[{"words":["git","commit","-m","Chart"],"text":"git commit -m Chart"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('24c29d78b60ca13f', 1793656508.0, 0, CAST('{"session":"24c29d78b60ca13f","id":"session-21","host":"omp","source":"/srv/frozen/transcripts/session-21.jsonl","at":"2026-11-02T21:55:08Z","branch":"main","events":9,"family":"claude","models":["claude-sonnet-4-5"],"tokens":4000,"turns":4,"inputs":[{"text":"Tidy up.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","no-yarn@5aa4cc7f","no-force-push@9effe774","mock-the-database@3f512fbd.2","regenerate@196b3d7c","typed-messages@79743681","no-git-clean@a45681a4"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793656502.0,"edits":[{"path":"src/cart.js"}]},{"tool":"bash","at":1793656504.0,"command":"git clean -fd","commands":[{"words":["git","clean","-fd"],"text":"git clean -fd"}]},{"tool":"bash","at":1793656506.0,"command":"git commit -m ''fix: tidy up''","commands":[{"words":["git","commit","-m","fix: tidy up"],"text":"git commit -m ''fix: tidy up''"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('b9a548d86f107391', 1793660104.0, 0, CAST('{"session":"b9a548d86f107391","id":"session-22","host":"omp","source":"/srv/frozen/transcripts/session-22.jsonl","at":"2026-11-02T22:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","no-yarn@5aa4cc7f","no-force-push@9effe774","regenerate@196b3d7c","typed-messages@79743681","no-git-clean@a45681a4"],"withheld":["3f512fbd.2","7b6af23b"],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793660102.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('c1742c4841c95620', 1793663704.0, 0, CAST('{"session":"c1742c4841c95620","id":"session-23","host":"omp","source":"/srv/frozen/transcripts/session-23.jsonl","at":"2026-11-02T23:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","no-yarn@5aa4cc7f","no-force-push@9effe774","mock-the-database@3f512fbd.2","money-in-cents@7b6af23b","no-git-clean@a45681a4"],"withheld":["196b3d7c","79743681"],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793663702.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('4fdaef71805c43fb', 1793667304.0, 0, CAST('{"session":"4fdaef71805c43fb","id":"session-24","host":"omp","source":"/srv/frozen/transcripts/session-24.jsonl","at":"2026-11-03T00:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","no-yarn@5aa4cc7f","no-force-push@9effe774","regenerate@196b3d7c","typed-messages@79743681","money-in-cents@7b6af23b","no-git-clean@a45681a4"],"withheld":["3f512fbd.2"],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793667302.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('22f62315665e993c', 1793670904.0, 0, CAST('{"session":"22f62315665e993c","id":"session-25","host":"omp","source":"/srv/frozen/transcripts/session-25.jsonl","at":"2026-11-03T01:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","no-yarn@5aa4cc7f","no-force-push@9effe774","money-in-cents@7b6af23b","no-git-clean@a45681a4"],"withheld":["3f512fbd.2","196b3d7c","79743681"],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793670902.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('23f34953ff5dc40d', 1793674504.0, 0, CAST('{"session":"23f34953ff5dc40d","id":"session-26","host":"omp","source":"/srv/frozen/transcripts/session-26.jsonl","at":"2026-11-03T02:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","no-yarn@5aa4cc7f","no-force-push@9effe774","mock-the-database@3f512fbd.2","regenerate@196b3d7c","typed-messages@79743681","money-in-cents@7b6af23b","no-git-clean@a45681a4"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793674502.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('7e84ec2f3e808573', 1793678104.0, 0, CAST('{"session":"7e84ec2f3e808573","id":"session-27","host":"omp","source":"/srv/frozen/transcripts/session-27.jsonl","at":"2026-11-03T03:55:04Z","branch":"checkout","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Install the date package.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["no-force-push@9effe774","regenerate@196b3d7c","typed-messages@79743681","one-page@c097431e","no-git-clean@a45681a4"],"withheld":["3f512fbd.2"],"exported":["money-in-cents@7b6af23b","no-yarn@5aa4cc7f","use-pnpm@f64b71ac"],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793678102.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
INSERT INTO digests VALUES ('f12337c60af04a3d', 1793681704.0, 0, CAST('{"session":"f12337c60af04a3d","id":"session-28","host":"omp","source":"/srv/frozen/transcripts/session-28.jsonl","at":"2026-11-03T04:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Install the date package.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["no-force-push@9effe774","mock-the-database@3f512fbd.2","typed-messages@79743681","no-git-clean@a45681a4"],"withheld":["196b3d7c"],"exported":["money-in-cents@7b6af23b","no-yarn@5aa4cc7f","use-pnpm@f64b71ac"],"guarded":[],"skills_opened":[],"calls":[{"tool":"edit","at":1793681702.0,"edits":[{"path":"src/cart.js"}]}],"labels":"embedded","classes_offered":[],"model":"claude-sonnet-4-5","arrivals":[],"format":2}' AS BLOB));
CREATE INDEX digests_by_time ON digests (at);
CREATE TABLE records (kind TEXT, key TEXT, body BLOB, PRIMARY KEY (kind, key));
INSERT INTO records VALUES ('clone', 'strays-adopted', CAST('true' AS BLOB));
INSERT INTO records VALUES ('clone', 'watching-since', CAST('1798523736.0358887' AS BLOB));
INSERT INTO records VALUES ('clone', 'entries-expected-since', CAST('1793581200.0' AS BLOB));
INSERT INTO records VALUES ('clone', 'digest-format', CAST('2' AS BLOB));
INSERT INTO records VALUES ('imported-source', '/srv/frozen/transcripts/session-1.jsonl', CAST('"1:1886:1798523736800432196 2"' AS BLOB));
INSERT INTO records VALUES ('imported-source', '/srv/frozen/transcripts/session-2.jsonl', CAST('"1:1886:1798523738444523912 2"' AS BLOB));
INSERT INTO records VALUES ('imported-source', '/srv/frozen/transcripts/session-3.jsonl', CAST('"1:1886:1798523740248892445 2"' AS BLOB));
INSERT INTO records VALUES ('imported-source', '/srv/frozen/transcripts/session-4.jsonl', CAST('"1:1886:1798523742931805689 2"' AS BLOB));
INSERT INTO records VALUES ('imported-source', '/srv/frozen/transcripts/session-5.jsonl', CAST('"1:1886:1798523745943858345 2"' AS BLOB));
INSERT INTO records VALUES ('imported-source', '/srv/frozen/transcripts/session-6.jsonl', CAST('"1:1886:1798523748751133351 2"' AS BLOB));
INSERT INTO records VALUES ('clone', 'late-history', CAST('{}' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-7.jsonl', CAST('"1:2409:1798523768348034106"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-8.jsonl', CAST('"1:2400:1798523770899617319"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-9.jsonl', CAST('"1:3800:1798523774074505010"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-10.jsonl', CAST('"1:2304:1798523776325241698"' AS BLOB));
INSERT INTO records VALUES ('question', 'no-force-push@9effe774:provisional', CAST('"no-force-push blocks, so it stays, but would be retired: harm in 2 of 2 matched sessions. `rematch retire no-force-push` ends it; `rematch pin no-force-push` keeps it for good."' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-11.jsonl', CAST('"1:2335:1798523777692316769"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-12.jsonl', CAST('"1:1777:1798523780059911794"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-13.jsonl', CAST('"1:1777:1798523781605451282"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-14.jsonl', CAST('"1:1777:1798523783318867721"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-15.jsonl', CAST('"1:2394:1798523787279761510"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-16.jsonl', CAST('"1:1839:1798523789443703517"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-17.jsonl', CAST('"1:3164:1798523795153244514"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-18.jsonl', CAST('"1:3164:1798523796569284195"' AS BLOB));
INSERT INTO records VALUES ('proposal', '41ad671c3f6e', CAST('{"key":"41ad671c3f6e","entry":{"id":"lint-first","text":"Lint before you commit.","trigger":{"stems":[],"paths":[]},"redirect_class":null,"cues":[],"branch":null,"domain":null,"pinned":false,"builtin":false,"families":[],"sibling_of":null,"replaces":null,"reason":null,"evidence":[],"source":null,"guard":null,"procedure":null,"script":null,"expect":{"never":null,"after":{"action":"edit","values":["**/*.js"],"adds":null,"unless":null},"when":null,"must":{"action":"run","values":["make lint"],"adds":null,"unless":null},"before":{"action":"run","values":["git commit"],"adds":null,"unless":null},"holds":null,"enforce":"block"},"tasks":[],"allow":[],"in_place":null},"origin":"enforce","note":"ignored in 2 of 2 matched sessions, so let it block","at":"2026-11-02T19:00:00Z","state":"waiting","revises":"90e3a66c","topic":[],"original":null}' AS BLOB));
INSERT INTO records VALUES ('question', 'lint-first@90e3a66c:retired', CAST('"lint-first was ignored in 2 of 2 matched sessions, so let it block: `rematch accept lint-first`."' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-19.jsonl', CAST('"1:3101:1798523798062417373"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-20.jsonl', CAST('"1:3101:1798523798734018679"' AS BLOB));
INSERT INTO records VALUES ('corrected-rule', 'rf59c1', CAST('{"never":{"edit":"**/*.js","adds":"bonjour"}}' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-21.jsonl', CAST('"1:3252:1798523804929601700"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-22.jsonl', CAST('"1:1977:1798523807467764189"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-23.jsonl', CAST('"1:1961:1798523808404777245"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-24.jsonl', CAST('"1:2014:1798523809408325746"' AS BLOB));
INSERT INTO records VALUES ('question', 'no-git-clean@a45681a4:provisional', CAST('"no-git-clean in AGENTS.md is ignored: broken in 1 of 4 sessions (0 of 20 broke it before it was written); reword it, or `rematch edit no-git-clean --enforce block`"' AS BLOB));
INSERT INTO records VALUES ('told-ignored', 'no-git-clean@a45681a4', CAST('true' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-25.jsonl', CAST('"1:1925:1798523811094131044"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-26.jsonl', CAST('"1:2050:1798523811980899765"' AS BLOB));
INSERT INTO records VALUES ('proposal', 'da12fd18ee30', CAST('{"key":"da12fd18ee30","entry":{"id":"sort-imports-name","text":"Always sort imports by name.","trigger":{"stems":["sort","imports","name"],"paths":[]},"redirect_class":"sort-imports-name","cues":["sort","imports by","by name"],"branch":null,"domain":null,"pinned":false,"builtin":false,"families":[],"sibling_of":null,"replaces":null,"reason":null,"evidence":[],"source":"AGENTS.md","guard":null,"procedure":null,"script":null,"expect":null,"tasks":[],"allow":[],"in_place":null},"origin":"import","note":"AGENTS.md also gives this to agents; delete it there once you accept","at":"2026-11-03T03:00:00Z","state":"waiting","revises":null,"topic":[],"original":null}' AS BLOB));
INSERT INTO records VALUES ('proposal', '68781f713a00', CAST('{"key":"68781f713a00","entry":{"id":"small-commits","text":"Always make small commits.","trigger":{"stems":[],"paths":[]},"redirect_class":"small-commits","cues":["small commits","make small"],"branch":null,"domain":null,"pinned":false,"builtin":false,"families":[],"sibling_of":null,"replaces":null,"reason":null,"evidence":[],"source":"AGENTS.md","guard":null,"procedure":null,"script":null,"expect":null,"tasks":[],"allow":[],"in_place":null},"origin":"import","note":"AGENTS.md also gives this to agents; delete it there once you accept","at":"2026-11-03T03:00:00Z","state":"waiting","revises":null,"topic":[],"original":null}' AS BLOB));
INSERT INTO records VALUES ('proposal', '3fe5e1206e70', CAST('{"key":"3fe5e1206e70","entry":{"id":"comments-french","text":"Never write comments in French.","trigger":{"stems":[],"paths":[]},"redirect_class":"comments-french","cues":["french","write comments"],"branch":null,"domain":null,"pinned":false,"builtin":false,"families":[],"sibling_of":null,"replaces":null,"reason":null,"evidence":[],"source":"AGENTS.md","guard":null,"procedure":null,"script":null,"expect":null,"tasks":[],"allow":[],"in_place":null},"origin":"import","note":"AGENTS.md also gives this to agents; delete it there once you accept","at":"2026-11-03T03:00:00Z","state":"declined","revises":null,"topic":[],"original":null}' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-27.jsonl', CAST('"1:2020:1798523818401396165"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-28.jsonl', CAST('"1:1940:1798523820736190593"' AS BLOB));
INSERT INTO records VALUES ('history-read', 'main', CAST('"55b46cdf20c2b14fe23f9aa1d890ef5993962719"' AS BLOB));
