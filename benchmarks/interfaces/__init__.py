"""What each feature costs through each interface, on a small input and on a large one."""
