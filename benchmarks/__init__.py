"""Speed, memory and accuracy, measured beside peers. Run `python -m benchmarks` from the checkout."""
