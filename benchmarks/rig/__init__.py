"""What the speed, soak, audit and profile benchmarks share: real rounds, real servers, and a load."""
