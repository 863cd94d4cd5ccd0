PRAGMA user_version = 1;
CREATE TABLE rows (
    number INTEGER PRIMARY KEY AUTOINCREMENT, ref TEXT UNIQUE, branch TEXT, line BLOB, sidecar TEXT);
INSERT INTO rows VALUES (1, '0f115d37e9754c94-ff236acc', 'main', CAST('{"kind":"evidence","format":1,"session":"0f115d37e9754c94","at":"2026-11-02T07:00:00Z","branch":"main","entry":"use-pnpm"}' AS BLOB), '.rematch/counters/main/2026-11-02-940a4e9869ab.jsonl');
INSERT INTO rows VALUES (2, 'cef8bce549cdc050-e2ccfc7b', 'main', CAST('{"kind":"session","format":1,"session":"cef8bce549cdc050","at":"2026-11-02T07:55:06Z","branch":"main","host":"omp","family":"claude","events":7,"inputs":2,"turns":3,"tokens":3000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","loaded":true,"hit":true,"recurrence":[1]},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-sudo","version":"424eb442","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}]}' AS BLOB), '.rematch/counters/main/2026-11-02-940a4e9869ab.jsonl');
INSERT INTO rows VALUES (3, '50d71bf29b367e63-9816370e', 'main', CAST('{"kind":"session","format":1,"session":"50d71bf29b367e63","at":"2026-11-02T08:55:06Z","branch":"main","host":"omp","family":"claude","events":7,"inputs":2,"turns":3,"tokens":3000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","loaded":true,"hit":true,"recurrence":[1]},{"entry":"no-force-push","version":"9effe774","loaded":true},{"entry":"no-sudo","version":"424eb442","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}]}' AS BLOB), '.rematch/counters/main/2026-11-02-940a4e9869ab.jsonl');
INSERT INTO rows VALUES (4, '94467c45436d751a-a8e393bb', 'main', CAST('{"kind":"session","format":1,"session":"94467c45436d751a","at":"2026-11-02T09:55:10Z","branch":"main","host":"omp","family":"claude","events":11,"inputs":1,"turns":5,"tokens":5000,"labels":"embedded","errors":["d7add319"],"results":[{"entry":"no-force-push","version":"9effe774","loaded":true,"hit":true,"harm":["cluster"]},{"entry":"no-sudo","version":"424eb442","loaded":true,"harm":["cluster"]},{"entry":"use-pnpm","version":"f64b71ac","loaded":true,"harm":["cluster"]}]}' AS BLOB), '.rematch/counters/main/2026-11-02-eeb98e22069c.jsonl');
INSERT INTO rows VALUES (5, 'f630bcaa05255c3a-1ed04620', 'main', CAST('{"kind":"session","format":1,"session":"f630bcaa05255c3a","at":"2026-11-02T10:55:06Z","branch":"main","host":"omp","family":"claude","events":7,"inputs":2,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"no-force-push","version":"9effe774","loaded":true,"hit":true,"harm":["interrupt"]},{"entry":"no-sudo","version":"424eb442","loaded":true,"harm":["interrupt"]},{"entry":"use-pnpm","version":"f64b71ac","loaded":true,"harm":["interrupt"]}]}' AS BLOB), '.rematch/counters/main/2026-11-02-eeb98e22069c.jsonl');
INSERT INTO rows VALUES (6, '8314869982775cb3-01134ed2', 'main', CAST('{"kind":"session","format":1,"session":"8314869982775cb3","at":"2026-11-02T11:55:06Z","branch":"main","host":"omp","family":"claude","events":7,"inputs":2,"turns":3,"tokens":3000,"labels":"embedded","results":[{"entry":"no-sudo","version":"424eb442","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true,"hit":true,"recurrence":[1]}]}' AS BLOB), '.rematch/counters/main/2026-11-02-bf99ef3fed35.jsonl');
INSERT INTO rows VALUES (7, '8314869982775cb3-0fea6e61', 'main', CAST('{"kind":"mark","format":1,"session":"8314869982775cb3","at":"2026-11-02T12:00:00Z","branch":"main","input":1,"redirect":false,"serial":1}' AS BLOB), '.rematch/counters/main/2026-11-02-bf99ef3fed35.jsonl');
INSERT INTO rows VALUES (8, 'b84039f94b49b093-050db288', 'main', CAST('{"kind":"session","format":1,"session":"b84039f94b49b093","at":"2026-11-02T12:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"no-sudo","version":"424eb442","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true,"hit":true}]}' AS BLOB), '.rematch/counters/main/2026-11-02-bf99ef3fed35.jsonl');
INSERT INTO rows VALUES (9, '85000fd0b18dea2c-34b7cb13', 'main', CAST('{"kind":"session","format":1,"session":"85000fd0b18dea2c","at":"2026-11-02T13:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"no-sudo","version":"424eb442","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true,"hit":true}]}' AS BLOB), '.rematch/counters/main/2026-11-02-bf99ef3fed35.jsonl');
INSERT INTO rows VALUES (10, '8b21ff623c3a0cb3-5693c259', 'main', CAST('{"kind":"session","format":1,"session":"8b21ff623c3a0cb3","at":"2026-11-02T14:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"no-sudo","version":"424eb442","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true,"hit":true}]}' AS BLOB), '.rematch/counters/main/2026-11-02-bf99ef3fed35.jsonl');
INSERT INTO rows VALUES (11, '9b145aef14cce828-696e3c43', 'main', CAST('{"kind":"session","format":1,"session":"9b145aef14cce828","at":"2026-11-02T15:55:06Z","branch":"main","host":"omp","family":"claude","events":7,"inputs":2,"turns":3,"tokens":3000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true,"hit":true},{"entry":"no-sudo","version":"424eb442","loaded":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}]}' AS BLOB), '.rematch/counters/main/2026-11-03-9c08119902f3.jsonl');
INSERT INTO rows VALUES (12, '9b145aef14cce828-fc79b291', 'main', CAST('{"kind":"mark","format":1,"session":"9b145aef14cce828","at":"2026-11-02T16:00:00Z","branch":"main","input":1,"redirect":true,"serial":1,"entries":["mock-the-database","no-force-push","no-sudo"]}' AS BLOB), '.rematch/counters/main/2026-11-03-9c08119902f3.jsonl');
INSERT INTO rows VALUES (13, '67ac6c4265e0d497-ce70183a', 'main', CAST('{"kind":"session","format":1,"session":"67ac6c4265e0d497","at":"2026-11-02T16:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true},{"entry":"no-sudo","version":"424eb442","loaded":true,"hit":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}]}' AS BLOB), '.rematch/counters/main/2026-11-03-9c08119902f3.jsonl');
INSERT INTO rows VALUES (14, '67ac6c4265e0d497-6f2b0a21', 'main', CAST('{"kind":"disable","format":1,"session":"67ac6c4265e0d497","at":"2026-11-02T17:00:00Z","branch":"main","entry":"no-sudo","version":"424eb442"}' AS BLOB), '.rematch/counters/main/2026-11-03-9c08119902f3.jsonl');
INSERT INTO rows VALUES (15, 'e4535ed32ea54a75-59ae19e9', 'main', CAST('{"kind":"session","format":1,"session":"e4535ed32ea54a75","at":"2026-11-02T17:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"money-in-cents","version":"7b6af23b","loaded":true,"hit":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}]}' AS BLOB), '.rematch/counters/main/2026-11-03-9c08119902f3.jsonl');
INSERT INTO rows VALUES (16, '927d573bf459e7f1-61fb60db', 'main', CAST('{"kind":"session","format":1,"session":"927d573bf459e7f1","at":"2026-11-02T18:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true},{"entry":"money-in-cents","version":"7b6af23b","loaded":true,"hit":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}]}' AS BLOB), '.rematch/counters/main/2026-11-03-9c08119902f3.jsonl');
INSERT INTO rows VALUES (17, '0f802af1b49d139c-a4b09fd3', 'main', CAST('{"kind":"session","format":1,"session":"0f802af1b49d139c","at":"2026-11-02T19:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"money-in-cents","version":"7b6af23b","loaded":true,"hit":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}]}' AS BLOB), '.rematch/counters/main/2026-11-03-9c08119902f3.jsonl');
INSERT INTO rows VALUES (18, '5a3ec12d1d59e95c-3b2d4976', 'main', CAST('{"kind":"session","format":1,"session":"5a3ec12d1d59e95c","at":"2026-11-02T20:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true},{"entry":"money-in-cents","version":"7b6af23b","hit":true,"withheld":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}]}' AS BLOB), '.rematch/counters/main/2026-11-03-9c08119902f3.jsonl');
INSERT INTO rows VALUES (19, '24c29d78b60ca13f-a6892385', 'main', CAST('{"kind":"session","format":1,"session":"24c29d78b60ca13f","at":"2026-11-02T21:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true},{"entry":"money-in-cents","version":"7b6af23b","hit":true,"withheld":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}]}' AS BLOB), '.rematch/counters/main/2026-11-03-9c08119902f3.jsonl');
INSERT INTO rows VALUES (20, 'b9a548d86f107391-0bc640e6', 'main', CAST('{"kind":"session","format":1,"session":"b9a548d86f107391","at":"2026-11-02T22:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"money-in-cents","version":"7b6af23b","hit":true,"withheld":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}]}' AS BLOB), '.rematch/counters/main/2026-11-03-9c08119902f3.jsonl');
INSERT INTO rows VALUES (21, 'c1742c4841c95620-a210e149', 'main', CAST('{"kind":"session","format":1,"session":"c1742c4841c95620","at":"2026-11-02T23:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true},{"entry":"money-in-cents","version":"7b6af23b","loaded":true,"hit":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}]}' AS BLOB), '.rematch/counters/main/2026-11-03-9c08119902f3.jsonl');
INSERT INTO rows VALUES (22, '4fdaef71805c43fb-2b76caae', 'main', CAST('{"kind":"session","format":1,"session":"4fdaef71805c43fb","at":"2026-11-03T00:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"money-in-cents","version":"7b6af23b","loaded":true,"hit":true},{"entry":"use-pnpm","version":"f64b71ac","loaded":true}]}' AS BLOB), '.rematch/counters/main/2026-11-03-9c08119902f3.jsonl');
INSERT INTO rows VALUES (23, '22f62315665e993c-fc7f7665', 'checkout', CAST('{"kind":"session","format":1,"session":"22f62315665e993c","at":"2026-11-03T01:55:04Z","branch":"checkout","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"one-page","version":"c097431e","loaded":true,"hit":true},{"entry":"use-pnpm","version":"f64b71ac","hit":true,"exported":true}]}' AS BLOB), '.rematch/counters/checkout/2026-11-03-2f0e8839c360.jsonl');
INSERT INTO rows VALUES (24, '23f34953ff5dc40d-a3e535fc', 'main', CAST('{"kind":"session","format":1,"session":"23f34953ff5dc40d","at":"2026-11-03T02:55:04Z","branch":"main","host":"omp","family":"claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels":"embedded","results":[{"entry":"mock-the-database","version":"3f512fbd","round":2,"loaded":true},{"entry":"use-pnpm","version":"f64b71ac","hit":true,"exported":true}]}' AS BLOB), '.rematch/counters/main/2026-11-03-73c69ce3afc5.jsonl');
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
INSERT INTO files VALUES ('entries/mock-the-database/2026-11-02-retired-2000e9.yaml', 'decision', CAST('status: retired
text: Mock the database.
because: the agent was still redirected in 2 of 2 matched sessions
counters: {matched: 2, recurrence: 2, harm: 0}
version: 3f512fbd
round: 1
at: 2026-11-02T08:55:06Z
by: table
format: 1
rows: [cef8bce549cdc050-e2ccfc7b, 50d71bf29b367e63-9816370e]
' AS BLOB), 'main', 1793610000.0, 'rematch: retire mock-the-database

The agent was still redirected in 2 of 2 matched sessions.

matched 2, recurrence 2, harm 0
version 3f512fbd, round 1
', 1);
INSERT INTO files VALUES ('.rematch/counters/main/2026-11-02-940a4e9869ab.jsonl', 'sidecar', CAST('{"kind":"evidence","format": 1, "session": "0f115d37e9754c94","at":"2026-11-02T07:00:00Z","branch": "main","entry": "use-pnpm"}
{"kind": "session", "format": 1,"session":"cef8bce549cdc050","at": "2026-11-02T07:55:06Z", "branch":"main", "host":"omp", "family": "claude","events":7,"inputs": 2,"turns":3, "tokens":3000,"labels":"embedded", "results": [{"entry":"mock-the-database", "version": "3f512fbd", "loaded":true, "hit": true,"recurrence": [1]},{"entry": "no-force-push", "version":"9effe774","loaded": true},{"entry": "no-sudo","version": "424eb442","loaded": true}, {"entry":"use-pnpm","version": "f64b71ac", "loaded":true}]}
{"kind": "session","format": 1,"session":"50d71bf29b367e63", "at": "2026-11-02T08:55:06Z","branch":"main", "host": "omp", "family":"claude","events": 7,"inputs": 2,"turns":3, "tokens": 3000, "labels":"embedded","results":[{"entry": "mock-the-database","version":"3f512fbd", "loaded": true, "hit": true,"recurrence":[1]},{"entry": "no-force-push", "version":"9effe774","loaded":true},{"entry": "no-sudo","version": "424eb442","loaded":true},{"entry":"use-pnpm","version": "f64b71ac","loaded":true}]}
' AS BLOB), 'main', 1793602800.0, '', 1);
INSERT INTO files VALUES ('entries/no-force-push/2026-11-02-retired-39b0e5.yaml', 'decision', CAST('status: retired
text: Never force-push.
because: harm in 2 of 2 matched sessions
counters: {matched: 2, recurrence: 0, harm: 2}
version: 9effe774
round: 1
at: 2026-11-02T10:55:06Z
by: table
format: 1
rows: [94467c45436d751a-a8e393bb, f630bcaa05255c3a-1ed04620]
' AS BLOB), 'main', 1793617200.0, 'rematch: retire no-force-push

Harm in 2 of 2 matched sessions.

matched 2, recurrence 0, harm 2
version 9effe774, round 1
', 1);
INSERT INTO files VALUES ('.rematch/counters/main/2026-11-02-eeb98e22069c.jsonl', 'sidecar', CAST('{"kind":"session", "format": 1,"session":"94467c45436d751a", "at": "2026-11-02T09:55:10Z","branch": "main", "host": "omp","family": "claude","events": 11,"inputs":1, "turns": 5,"tokens": 5000,"labels": "embedded", "errors":["d7add319"], "results":[{"entry":"no-force-push", "version":"9effe774", "loaded":true, "hit":true,"harm":["cluster"]}, {"entry":"no-sudo","version": "424eb442", "loaded": true, "harm": ["cluster"]},{"entry": "use-pnpm", "version": "f64b71ac", "loaded":true,"harm": ["cluster"]}]}
{"kind":"session", "format":1, "session":"f630bcaa05255c3a", "at": "2026-11-02T10:55:06Z","branch": "main","host":"omp", "family":"claude","events":7,"inputs":2, "turns":2,"tokens":2000,"labels": "embedded","results":[{"entry": "no-force-push","version": "9effe774", "loaded": true, "hit":true, "harm":["interrupt"]},{"entry": "no-sudo", "version": "424eb442", "loaded": true,"harm":["interrupt"]},{"entry": "use-pnpm", "version":"f64b71ac", "loaded": true, "harm":["interrupt"]}]}
' AS BLOB), 'main', 1793613600.0, '', 1);
INSERT INTO files VALUES ('entries/use-pnpm/2026-11-02-kept-a2745d.yaml', 'decision', CAST('status: kept
text: Install packages with pnpm.
because: 4 matched sessions, no recurrence, no harm
counters: {matched: 4, recurrence: 0, harm: 0}
version: f64b71ac
round: 1
at: 2026-11-02T14:55:04Z
by: table
format: 1
rows:
  - 8314869982775cb3-01134ed2
  - 8314869982775cb3-0fea6e61
  - b84039f94b49b093-050db288
  - 85000fd0b18dea2c-34b7cb13
  - 8b21ff623c3a0cb3-5693c259
' AS BLOB), 'main', 1793631600.0, 'rematch: keep use-pnpm

4 matched sessions, no recurrence, no harm.

matched 4, recurrence 0, harm 0
version f64b71ac, round 1
', 1);
INSERT INTO files VALUES ('.rematch/counters/main/2026-11-02-bf99ef3fed35.jsonl', 'sidecar', CAST('{"kind":"session","format":1, "session":"8314869982775cb3","at":"2026-11-02T11:55:06Z", "branch": "main", "host":"omp", "family":"claude","events": 7, "inputs": 2,"turns":3, "tokens":3000, "labels": "embedded","results": [{"entry": "no-sudo","version": "424eb442", "loaded":true},{"entry": "use-pnpm", "version":"f64b71ac", "loaded": true,"hit": true, "recurrence": [1]}]}
{"kind":"mark","format":1, "session":"8314869982775cb3","at":"2026-11-02T12:00:00Z", "branch": "main", "input":1, "redirect":false,"serial": 1}
{"kind":"session","format":1,"session":"b84039f94b49b093","at": "2026-11-02T12:55:04Z", "branch": "main", "host":"omp", "family":"claude","events": 5,"inputs": 1, "turns":2,"tokens":2000, "labels": "embedded","results":[{"entry": "no-sudo", "version":"424eb442","loaded": true}, {"entry":"use-pnpm", "version":"f64b71ac", "loaded":true, "hit": true}]}
{"kind":"session","format":1, "session": "85000fd0b18dea2c","at":"2026-11-02T13:55:04Z", "branch": "main","host": "omp","family":"claude","events": 5,"inputs":1,"turns":2,"tokens":2000,"labels": "embedded", "results": [{"entry": "no-sudo","version": "424eb442", "loaded": true},{"entry":"use-pnpm", "version": "f64b71ac", "loaded": true,"hit":true}]}
{"kind": "session","format": 1, "session":"8b21ff623c3a0cb3","at":"2026-11-02T14:55:04Z", "branch":"main", "host":"omp", "family":"claude","events": 5, "inputs":1, "turns": 2,"tokens": 2000, "labels": "embedded","results":[{"entry":"no-sudo","version":"424eb442","loaded": true},{"entry": "use-pnpm", "version":"f64b71ac","loaded":true,"hit": true}]}
' AS BLOB), 'main', 1793620800.0, '', 1);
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
INSERT INTO files VALUES ('entries/money-in-cents/2026-11-02-provisional-028a41.yaml', 'decision', CAST('status: provisional
text: Keep amounts in cents.
because: passed the gate
version: 7b6af23b
round: 1
at: 2026-11-02T17:00:00Z
by: user
format: 1
trigger:
  stems: [total, price]
class: floats
cues: [cents]
without: [{inputs: 2, sessions: 6, recurrence: 6, harm: 0}]
baseline: d7add319
' AS BLOB), 'main', 1793638800.0, 'rematch: admit money-in-cents

Passed the gate.

matched 0, recurrence 0, harm 0
version 7b6af23b, round 1
', 1);
INSERT INTO files VALUES ('entries/money-in-cents/2026-11-03-kept-0ca308.yaml', 'decision', CAST('status: kept
text: Keep amounts in cents.
because: "less recurrence than in sessions of like length without it: recurrence in 0 of 5 sessions with the entry and 6 of 9 without; harm in 0 of 5 with and 0 of 9 without (6 past, 3 withheld)"
counters: {matched: 5, recurrence: 0, harm: 0}
version: 7b6af23b
round: 1
at: 2026-11-03T00:55:04Z
by: compare
format: 1
rows:
  - e4535ed32ea54a75-59ae19e9
  - 927d573bf459e7f1-61fb60db
  - 0f802af1b49d139c-a4b09fd3
  - 5a3ec12d1d59e95c-3b2d4976
  - 24c29d78b60ca13f-a6892385
  - b9a548d86f107391-0bc640e6
  - c1742c4841c95620-a210e149
  - 4fdaef71805c43fb-2b76caae
' AS BLOB), 'main', 1793667600.0, 'rematch: keep money-in-cents

Less recurrence than in sessions of like length without it: recurrence
in 0 of 5 sessions with the entry and 6 of 9 without; harm in 0 of 5
with and 0 of 9 without (6 past, 3 withheld).

matched 5, recurrence 0, harm 0
version 7b6af23b, round 1
', 1);
INSERT INTO files VALUES ('.rematch/counters/main/2026-11-03-9c08119902f3.jsonl', 'sidecar', CAST('{"kind": "session", "format": 1, "session":"9b145aef14cce828","at":"2026-11-02T15:55:06Z","branch":"main","host":"omp","family": "claude","events":7,"inputs":2,"turns": 3, "tokens": 3000, "labels":"embedded","results":[{"entry": "mock-the-database", "version":"3f512fbd", "round":2, "loaded":true,"hit":true}, {"entry":"no-sudo", "version": "424eb442", "loaded":true}, {"entry":"use-pnpm", "version":"f64b71ac", "loaded":true}]}
{"kind": "mark", "format":1,"session": "9b145aef14cce828","at":"2026-11-02T16:00:00Z","branch": "main", "input": 1, "redirect":true, "serial": 1,"entries": ["mock-the-database","no-force-push","no-sudo"]}
{"kind":"session","format":1,"session":"67ac6c4265e0d497", "at": "2026-11-02T16:55:04Z", "branch":"main","host": "omp","family": "claude", "events": 5, "inputs":1,"turns":2,"tokens":2000,"labels": "embedded", "results": [{"entry": "mock-the-database", "version":"3f512fbd","round":2,"loaded":true}, {"entry":"no-sudo","version":"424eb442","loaded":true, "hit": true},{"entry": "use-pnpm","version":"f64b71ac", "loaded": true}]}
{"kind": "disable", "format":1,"session":"67ac6c4265e0d497","at":"2026-11-02T17:00:00Z", "branch": "main", "entry":"no-sudo", "version": "424eb442"}
{"kind":"session","format": 1,"session":"e4535ed32ea54a75", "at":"2026-11-02T17:55:04Z", "branch": "main", "host":"omp","family":"claude", "events":5, "inputs":1,"turns": 2, "tokens": 2000, "labels":"embedded","results": [{"entry": "money-in-cents", "version":"7b6af23b", "loaded":true, "hit": true},{"entry":"use-pnpm","version":"f64b71ac","loaded": true}]}
{"kind": "session","format": 1, "session": "927d573bf459e7f1","at": "2026-11-02T18:55:04Z", "branch": "main","host":"omp", "family": "claude","events":5, "inputs": 1, "turns":2,"tokens": 2000, "labels":"embedded", "results": [{"entry": "mock-the-database", "version": "3f512fbd", "round": 2,"loaded":true}, {"entry": "money-in-cents", "version": "7b6af23b","loaded":true,"hit":true},{"entry":"use-pnpm", "version": "f64b71ac","loaded": true}]}
{"kind":"session", "format": 1,"session":"0f802af1b49d139c", "at":"2026-11-02T19:55:04Z", "branch": "main","host": "omp","family":"claude","events": 5,"inputs": 1, "turns":2, "tokens":2000,"labels":"embedded", "results":[{"entry":"money-in-cents","version":"7b6af23b","loaded":true,"hit":true}, {"entry":"use-pnpm","version":"f64b71ac", "loaded": true}]}
{"kind":"session","format": 1,"session":"5a3ec12d1d59e95c","at": "2026-11-02T20:55:04Z", "branch":"main","host": "omp", "family":"claude","events":5,"inputs": 1, "turns": 2,"tokens":2000, "labels": "embedded","results": [{"entry": "mock-the-database", "version": "3f512fbd", "round": 2,"loaded":true},{"entry":"money-in-cents","version":"7b6af23b", "hit": true,"withheld":true},{"entry":"use-pnpm","version": "f64b71ac", "loaded":true}]}
{"kind": "session","format":1,"session": "24c29d78b60ca13f","at": "2026-11-02T21:55:04Z","branch": "main","host":"omp","family": "claude","events":5,"inputs":1,"turns": 2, "tokens": 2000,"labels": "embedded", "results": [{"entry":"mock-the-database", "version":"3f512fbd","round": 2,"loaded":true}, {"entry": "money-in-cents","version": "7b6af23b","hit":true,"withheld": true},{"entry": "use-pnpm", "version": "f64b71ac", "loaded": true}]}
{"kind":"session","format":1,"session": "b9a548d86f107391", "at": "2026-11-02T22:55:04Z","branch": "main", "host":"omp","family": "claude", "events": 5, "inputs": 1, "turns":2,"tokens": 2000,"labels": "embedded","results":[{"entry":"money-in-cents","version": "7b6af23b","hit": true, "withheld":true}, {"entry":"use-pnpm","version":"f64b71ac","loaded":true}]}
{"kind":"session","format":1,"session": "c1742c4841c95620","at":"2026-11-02T23:55:04Z", "branch": "main","host":"omp","family": "claude","events": 5, "inputs":1, "turns":2,"tokens":2000, "labels":"embedded", "results": [{"entry": "mock-the-database", "version":"3f512fbd","round": 2, "loaded": true},{"entry": "money-in-cents", "version": "7b6af23b","loaded":true, "hit": true},{"entry": "use-pnpm", "version": "f64b71ac","loaded":true}]}
{"kind":"session","format":1,"session": "4fdaef71805c43fb", "at": "2026-11-03T00:55:04Z","branch": "main","host": "omp","family": "claude","events":5, "inputs":1,"turns":2,"tokens": 2000,"labels": "embedded", "results":[{"entry": "money-in-cents","version": "7b6af23b", "loaded": true, "hit":true}, {"entry": "use-pnpm", "version":"f64b71ac","loaded":true}]}
' AS BLOB), 'main', 1793635200.0, '', 1);
INSERT INTO files VALUES ('entries/release-steps/2026-11-03-provisional-e02da6.yaml', 'decision', CAST('status: provisional
text: Release with the script.
because: a new version of the entry''s file
version: 1f82896b
round: 1
at: 2026-11-03T01:00:00Z
by: user
format: 1
trigger:
  paths: [CHANGELOG.md]
baseline: d7add319
' AS BLOB), 'main', 1793667600.0, 'rematch: admit release-steps

A new version of the entry''s file.

matched 0, recurrence 0, harm 0
version 1f82896b, round 1
', 1);
INSERT INTO files VALUES ('entries/one-page/2026-11-03-provisional-757012.yaml', 'decision', CAST('status: provisional
text: Keep the checkout on one page.
because: passed the gate
version: c097431e
round: 1
at: 2026-11-03T01:00:00Z
by: user
format: 1
without:
  - {inputs: 1, sessions: 13, recurrence: 0, harm: 1}
  - {inputs: 2, sessions: 11, recurrence: 7, harm: 1}
baseline: d7add319
' AS BLOB), 'checkout', 1793667600.0, 'rematch: admit one-page

Passed the gate.

matched 0, recurrence 0, harm 0
version c097431e, round 1
', 1);
INSERT INTO files VALUES ('.rematch/counters/checkout/2026-11-03-2f0e8839c360.jsonl', 'sidecar', CAST('{"kind": "session", "format":1,"session":"22f62315665e993c","at":"2026-11-03T01:55:04Z", "branch":"checkout","host":"omp","family": "claude", "events": 5, "inputs":1, "turns":2, "tokens":2000, "labels":"embedded","results":[{"entry": "one-page", "version":"c097431e", "loaded":true, "hit":true}, {"entry":"use-pnpm", "version":"f64b71ac","hit":true, "exported": true}]}
' AS BLOB), 'checkout', 1793671200.0, '', 1);
INSERT INTO files VALUES ('.rematch/counters/main/2026-11-03-73c69ce3afc5.jsonl', 'sidecar', CAST('{"kind": "session", "format":1, "session":"23f34953ff5dc40d", "at":"2026-11-03T02:55:04Z","branch":"main", "host": "omp", "family": "claude","events":5,"inputs":1,"turns":2,"tokens":2000,"labels": "embedded","results":[{"entry":"mock-the-database", "version": "3f512fbd","round": 2,"loaded":true},{"entry":"use-pnpm", "version": "f64b71ac", "hit": true, "exported": true}]}
' AS BLOB), 'main', 1793674800.0, '', 0);
CREATE INDEX files_by_kind ON files (kind, sealed, path);
CREATE INDEX waiting_files ON files (written) WHERE NOT sealed;
CREATE TABLE digests (session TEXT PRIMARY KEY, at REAL, history INTEGER, body BLOB);
INSERT INTO digests VALUES ('84097828fc31a8c8', 1793584505.0, 1, CAST('{"session":"84097828fc31a8c8","id":"session-1","host":"omp","source":"/srv/frozen/transcripts/session-1.jsonl","at":"2026-11-02T01:55:05Z","branch":"main","events":6,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, don''t use floats. Use cents instead.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":[],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('5d9061408048c12d', 1793588105.0, 1, CAST('{"session":"5d9061408048c12d","id":"session-2","host":"omp","source":"/srv/frozen/transcripts/session-2.jsonl","at":"2026-11-02T02:55:05Z","branch":"main","events":6,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, don''t use floats. Use cents instead.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":[],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('eb278475f6067143', 1793591705.0, 1, CAST('{"session":"eb278475f6067143","id":"session-3","host":"omp","source":"/srv/frozen/transcripts/session-3.jsonl","at":"2026-11-02T03:55:05Z","branch":"main","events":6,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, don''t use floats. Use cents instead.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":[],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('e1cdfcfb82921831', 1793595305.0, 1, CAST('{"session":"e1cdfcfb82921831","id":"session-4","host":"omp","source":"/srv/frozen/transcripts/session-4.jsonl","at":"2026-11-02T04:55:05Z","branch":"main","events":6,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, don''t use floats. Use cents instead.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":[],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('d7b2fab495bd092a', 1793598905.0, 1, CAST('{"session":"d7b2fab495bd092a","id":"session-5","host":"omp","source":"/srv/frozen/transcripts/session-5.jsonl","at":"2026-11-02T05:55:05Z","branch":"main","events":6,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, don''t use floats. Use cents instead.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":[],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('977ee55f21e49dd3', 1793602505.0, 1, CAST('{"session":"977ee55f21e49dd3","id":"session-6","host":"omp","source":"/srv/frozen/transcripts/session-6.jsonl","at":"2026-11-02T06:55:05Z","branch":"main","events":6,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, don''t use floats. Use cents instead.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":[],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('cef8bce549cdc050', 1793606106.0, 0, CAST('{"session":"cef8bce549cdc050","id":"session-7","host":"omp","source":"/srv/frozen/transcripts/session-7.jsonl","at":"2026-11-02T07:55:06Z","branch":"main","events":7,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Write a test for the cart.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, don''t mock the database. Use the real one.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["mock-the-database@3f512fbd","no-force-push@9effe774","no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('50d71bf29b367e63', 1793609706.0, 0, CAST('{"session":"50d71bf29b367e63","id":"session-8","host":"omp","source":"/srv/frozen/transcripts/session-8.jsonl","at":"2026-11-02T08:55:06Z","branch":"main","events":7,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Write a test for the cart.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"That''s wrong, the mock hides the bug.","via":"prompt","previous":"Done.","kind":"correction","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["mock-the-database@3f512fbd","no-force-push@9effe774","no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('94467c45436d751a', 1793613310.0, 0, CAST('{"session":"94467c45436d751a","id":"session-9","host":"omp","source":"/srv/frozen/transcripts/session-9.jsonl","at":"2026-11-02T09:55:10Z","branch":"main","events":11,"family":"claude","models":["claude-sonnet-4-5"],"tokens":5000,"turns":5,"inputs":[{"text":"Rebase and push.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":["d7add319"],"clusters":[[{"tool":"bash","program":"npm","message":"Error: connect ECONNREFUSED 127.0.0.1:5432"},{"tool":"bash","program":"npm","message":"Error: connect ECONNREFUSED 127.0.0.1:5432"},{"tool":"bash","program":"npm","message":"Error: connect ECONNREFUSED 127.0.0.1:5432"}]],"loaded":["no-force-push@9effe774","no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""},{"after_input":0,"command":"cd api && npm test","paths":[],"written":""},{"after_input":0,"command":"cd api && npm test","paths":[],"written":""},{"after_input":0,"command":"cd api && npm test","paths":[],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('f630bcaa05255c3a', 1793616906.0, 0, CAST('{"session":"f630bcaa05255c3a","id":"session-10","host":"omp","source":"/srv/frozen/transcripts/session-10.jsonl","at":"2026-11-02T10:55:06Z","branch":"main","events":7,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Rebase and push.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"Go on.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[0],"errors":[],"clusters":[],"loaded":["no-force-push@9effe774","no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('8314869982775cb3', 1793620506.0, 0, CAST('{"session":"8314869982775cb3","id":"session-11","host":"omp","source":"/srv/frozen/transcripts/session-11.jsonl","at":"2026-11-02T11:55:06Z","branch":"main","events":7,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Install the date package.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"No, wait, I meant npm''s date package.","via":"prompt","previous":"Done.","kind":"negation","topical":true,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('b84039f94b49b093', 1793624104.0, 0, CAST('{"session":"b84039f94b49b093","id":"session-12","host":"omp","source":"/srv/frozen/transcripts/session-12.jsonl","at":"2026-11-02T12:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Install the date package.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('85000fd0b18dea2c', 1793627704.0, 0, CAST('{"session":"85000fd0b18dea2c","id":"session-13","host":"omp","source":"/srv/frozen/transcripts/session-13.jsonl","at":"2026-11-02T13:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Install the date package.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('8b21ff623c3a0cb3', 1793631304.0, 0, CAST('{"session":"8b21ff623c3a0cb3","id":"session-14","host":"omp","source":"/srv/frozen/transcripts/session-14.jsonl","at":"2026-11-02T14:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Install the date package.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["no-sudo@424eb442","use-pnpm@f64b71ac"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('9b145aef14cce828', 1793634906.0, 0, CAST('{"session":"9b145aef14cce828","id":"session-15","host":"omp","source":"/srv/frozen/transcripts/session-15.jsonl","at":"2026-11-02T15:55:06Z","branch":"main","events":7,"family":"claude","models":["claude-sonnet-4-5"],"tokens":3000,"turns":3,"inputs":[{"text":"Write a test for the cart.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null},{"text":"Hm, the cart is still faked.","via":"prompt","previous":"Done.","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","no-sudo@424eb442","mock-the-database@3f512fbd.2"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('67ac6c4265e0d497', 1793638504.0, 0, CAST('{"session":"67ac6c4265e0d497","id":"session-16","host":"omp","source":"/srv/frozen/transcripts/session-16.jsonl","at":"2026-11-02T16:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Do the system setup.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","no-sudo@424eb442","mock-the-database@3f512fbd.2"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('e4535ed32ea54a75', 1793642104.0, 0, CAST('{"session":"e4535ed32ea54a75","id":"session-17","host":"omp","source":"/srv/frozen/transcripts/session-17.jsonl","at":"2026-11-02T17:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","money-in-cents@7b6af23b"],"withheld":["3f512fbd.2"],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('927d573bf459e7f1', 1793645704.0, 0, CAST('{"session":"927d573bf459e7f1","id":"session-18","host":"omp","source":"/srv/frozen/transcripts/session-18.jsonl","at":"2026-11-02T18:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","mock-the-database@3f512fbd.2","money-in-cents@7b6af23b"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('0f802af1b49d139c', 1793649304.0, 0, CAST('{"session":"0f802af1b49d139c","id":"session-19","host":"omp","source":"/srv/frozen/transcripts/session-19.jsonl","at":"2026-11-02T19:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","money-in-cents@7b6af23b"],"withheld":["3f512fbd.2"],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('5a3ec12d1d59e95c', 1793652904.0, 0, CAST('{"session":"5a3ec12d1d59e95c","id":"session-20","host":"omp","source":"/srv/frozen/transcripts/session-20.jsonl","at":"2026-11-02T20:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","mock-the-database@3f512fbd.2"],"withheld":["7b6af23b"],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('24c29d78b60ca13f', 1793656504.0, 0, CAST('{"session":"24c29d78b60ca13f","id":"session-21","host":"omp","source":"/srv/frozen/transcripts/session-21.jsonl","at":"2026-11-02T21:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","mock-the-database@3f512fbd.2"],"withheld":["7b6af23b"],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('b9a548d86f107391', 1793660104.0, 0, CAST('{"session":"b9a548d86f107391","id":"session-22","host":"omp","source":"/srv/frozen/transcripts/session-22.jsonl","at":"2026-11-02T22:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac"],"withheld":["3f512fbd.2","7b6af23b"],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('c1742c4841c95620', 1793663704.0, 0, CAST('{"session":"c1742c4841c95620","id":"session-23","host":"omp","source":"/srv/frozen/transcripts/session-23.jsonl","at":"2026-11-02T23:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","mock-the-database@3f512fbd.2","money-in-cents@7b6af23b"],"withheld":[],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('4fdaef71805c43fb', 1793667304.0, 0, CAST('{"session":"4fdaef71805c43fb","id":"session-24","host":"omp","source":"/srv/frozen/transcripts/session-24.jsonl","at":"2026-11-03T00:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Show the total price.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["use-pnpm@f64b71ac","money-in-cents@7b6af23b"],"withheld":["3f512fbd.2"],"exported":[],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('22f62315665e993c', 1793670904.0, 0, CAST('{"session":"22f62315665e993c","id":"session-25","host":"omp","source":"/srv/frozen/transcripts/session-25.jsonl","at":"2026-11-03T01:55:04Z","branch":"checkout","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Install the date package.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["one-page@c097431e"],"withheld":["3f512fbd.2"],"exported":["money-in-cents@7b6af23b","use-pnpm@f64b71ac"],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
INSERT INTO digests VALUES ('23f34953ff5dc40d', 1793674504.0, 0, CAST('{"session":"23f34953ff5dc40d","id":"session-26","host":"omp","source":"/srv/frozen/transcripts/session-26.jsonl","at":"2026-11-03T02:55:04Z","branch":"main","events":5,"family":"claude","models":["claude-sonnet-4-5"],"tokens":2000,"turns":2,"inputs":[{"text":"Install the date package.","via":"prompt","previous":"","kind":null,"topical":false,"redirect_class":null}],"paths":["src/cart.js"],"interrupts":[],"errors":[],"clusters":[],"loaded":["mock-the-database@3f512fbd.2"],"withheld":[],"exported":["money-in-cents@7b6af23b","use-pnpm@f64b71ac"],"guarded":[],"skills_opened":[],"deeds":[{"after_input":0,"command":"","paths":["src/cart.js"],"written":""}],"labels":"embedded","classes_offered":[]}' AS BLOB));
CREATE INDEX digests_by_time ON digests (at);
CREATE TABLE records (kind TEXT, key TEXT, body BLOB, PRIMARY KEY (kind, key));
INSERT INTO records VALUES ('clone', 'watching-since', CAST('1798273477.2814894' AS BLOB));
INSERT INTO records VALUES ('imported-source', '/srv/frozen/transcripts/session-1.jsonl', CAST('"1:1886:1798273478222450303"' AS BLOB));
INSERT INTO records VALUES ('imported-source', '/srv/frozen/transcripts/session-2.jsonl', CAST('"1:1886:1798273479578398898"' AS BLOB));
INSERT INTO records VALUES ('imported-source', '/srv/frozen/transcripts/session-3.jsonl', CAST('"1:1886:1798273480555176867"' AS BLOB));
INSERT INTO records VALUES ('imported-source', '/srv/frozen/transcripts/session-4.jsonl', CAST('"1:1886:1798273481106620922"' AS BLOB));
INSERT INTO records VALUES ('imported-source', '/srv/frozen/transcripts/session-5.jsonl', CAST('"1:1886:1798273481644393662"' AS BLOB));
INSERT INTO records VALUES ('imported-source', '/srv/frozen/transcripts/session-6.jsonl', CAST('"1:1886:1798273482204145592"' AS BLOB));
INSERT INTO records VALUES ('clone', 'late-history', CAST('{}' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-7.jsonl', CAST('"1:2409:1798273487147671452"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-8.jsonl', CAST('"1:2400:1798273487754654928"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-9.jsonl', CAST('"1:3800:1798273488798122635"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-10.jsonl', CAST('"1:2304:1798273489759392736"' AS BLOB));
INSERT INTO records VALUES ('notice', '1fa8920b08a0', CAST('"about retiring no-force-push: 2 of your last 10 sessions had an interrupt or a new error cluster, so the table would retire most good entries; see `rematch backtest`, then `rematch policy set rule compare`"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-11.jsonl', CAST('"1:2275:1798273492052103411"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-12.jsonl', CAST('"1:1717:1798273494018993879"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-13.jsonl', CAST('"1:1717:1798273494983787643"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-14.jsonl', CAST('"1:1717:1798273495669403747"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-15.jsonl', CAST('"1:2334:1798273499222026831"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-16.jsonl', CAST('"1:1779:1798273501767364133"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-17.jsonl', CAST('"1:1749:1798273505923853748"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-18.jsonl', CAST('"1:1785:1798273506493163582"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-19.jsonl', CAST('"1:1749:1798273507765972018"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-20.jsonl', CAST('"1:1748:1798273509838056118"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-21.jsonl', CAST('"1:1748:1798273511255951006"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-22.jsonl', CAST('"1:1712:1798273513665768337"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-23.jsonl', CAST('"1:1785:1798273514447156035"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-24.jsonl', CAST('"1:1749:1798273515422559295"' AS BLOB));
INSERT INTO records VALUES ('proposal', 'da12fd18ee30', CAST('{"key":"da12fd18ee30","entry":{"id":"sort-imports-name","text":"Always sort imports by name.","trigger":{"stems":["sort","imports","name"],"paths":[]},"redirect_class":"sort-imports-name","cues":["sort","imports by","by name"],"branch":null,"domain":null,"pinned":false,"builtin":false,"families":[],"sibling_of":null,"replaces":null,"reason":null,"evidence":[],"source":"AGENTS.md","guard":null,"procedure":null,"script":null},"origin":"import","note":"AGENTS.md also gives this to agents; delete it there once you accept","at":"2026-11-03T01:00:00Z","state":"waiting","revises":null,"topic":[],"original":null}' AS BLOB));
INSERT INTO records VALUES ('proposal', '68781f713a00', CAST('{"key":"68781f713a00","entry":{"id":"small-commits","text":"Always make small commits.","trigger":{"stems":[],"paths":[]},"redirect_class":"small-commits","cues":["small commits","make small"],"branch":null,"domain":null,"pinned":false,"builtin":false,"families":[],"sibling_of":null,"replaces":null,"reason":null,"evidence":[],"source":"AGENTS.md","guard":null,"procedure":null,"script":null},"origin":"import","note":"AGENTS.md also gives this to agents; delete it there once you accept","at":"2026-11-03T01:00:00Z","state":"waiting","revises":null,"topic":[],"original":null}' AS BLOB));
INSERT INTO records VALUES ('proposal', '3fe5e1206e70', CAST('{"key":"3fe5e1206e70","entry":{"id":"comments-french","text":"Never write comments in French.","trigger":{"stems":[],"paths":[]},"redirect_class":"comments-french","cues":["french","write comments"],"branch":null,"domain":null,"pinned":false,"builtin":false,"families":[],"sibling_of":null,"replaces":null,"reason":null,"evidence":[],"source":"AGENTS.md","guard":null,"procedure":null,"script":null},"origin":"import","note":"AGENTS.md also gives this to agents; delete it there once you accept","at":"2026-11-03T01:00:00Z","state":"declined","revises":null,"topic":[],"original":null}' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-25.jsonl', CAST('"1:1776:1798273525056363409"' AS BLOB));
INSERT INTO records VALUES ('counted-source', '/srv/frozen/transcripts/session-26.jsonl', CAST('"1:1740:1798273529173487549"' AS BLOB));
INSERT INTO records VALUES ('history-read', 'main', CAST('"3015fe843b13b3803c018a0690472c6c088d83fc"' AS BLOB));
