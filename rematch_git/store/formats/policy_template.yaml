# How rematch judges this repository's entries. `rematch policy` shows every setting,
# and `rematch policy set KEY VALUE` changes one.
format: 1

# auto: rematch commits each decision itself. ride: decisions go with your next commit.
commit: ride
