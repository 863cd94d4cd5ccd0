format: 1
commit: ride
