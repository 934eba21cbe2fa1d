import statistics


def mean(durations):
    return int(statistics.mean(durations or [0]))


def spread(durations):
    return int(statistics.pstdev(durations or [0]))
