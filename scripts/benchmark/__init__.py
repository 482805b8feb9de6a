"""Speed and memory of sim, as ratios within one run. `scripts/bench` starts it."""
