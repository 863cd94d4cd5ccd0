# How rematch judges this repository's entries. `rematch policy` shows every setting,
# and `rematch policy set KEY VALUE` changes one.
format: 1

# Unless you set `rule`, rematch uses `checked`: before it retires an entry for going badly,
# it compares the entry's sessions with past ones. `rematch backtest` shows the other rules.

# auto: rematch commits each decision itself. ride: decisions go with your next commit.
commit: ride
