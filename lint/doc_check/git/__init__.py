"""Run git. No other package starts it."""
